//! Splits notes into lines, and separates the lines that describe the setup from those that record
//! play.

use super::typing::{split_arrow, tidy, words};
use crate::position::Remark;

const MAX_BYTES: usize = 256 << 10;
const MAX_LINES: usize = 1000;

/// The part of the setup that a line describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Players,
    Me,
    Hand,
    FaceUp,
    /// The people, the weapons or the locations.
    Category(usize),
    Deck,
}

impl Heading {
    pub fn of(text: &str) -> Option<Self> {
        Some(match words(text).concat().as_str() {
            "players" => Self::Players,
            "me" | "iam" => Self::Me,
            "hand" | "myhand" | "mycards" => Self::Hand,
            "faceup" | "leftover" | "leftovers" => Self::FaceUp,
            "person" | "persons" | "people" | "suspect" | "suspects" => Self::Category(0),
            "weapon" | "weapons" => Self::Category(1),
            "location" | "locations" | "room" | "rooms" => Self::Category(2),
            "deck" => Self::Deck,
            _ => return None,
        })
    }
}

/// A line that is neither blank nor a comment.
pub struct Line {
    pub number: usize,
    pub heading: Option<Heading>,
    /// The line's text after [`tidy`], without the heading.
    pub text: String,
}

impl Line {
    pub fn remark(&self, text: impl Into<String>) -> Remark {
        Remark { line: self.number, text: text.into() }
    }
}

pub fn split(notes: &str) -> Result<Vec<Line>, Remark> {
    let (mut lines, mut bytes) = (Vec::<Line>::new(), 0);
    for (number, typed) in (1..).zip(notes.lines()) {
        let refuse = |text: String| Err(Remark { line: number, text });
        bytes += typed.len() + 1;
        if bytes > MAX_BYTES {
            return refuse(format!("notes have at most {} KiB", MAX_BYTES >> 10));
        } else if typed.contains('\x1b') {
            return refuse("this line has a terminal's colour codes; remove them".to_owned());
        } else if typed.contains('\0') {
            return refuse("this is not plain text; save the notes as UTF-8 text".to_owned());
        }
        let text = tidy(typed);
        if words(&text).is_empty() {
            continue;
        } else if lines.len() == MAX_LINES {
            return refuse(format!("notes have at most {MAX_LINES} lines"));
        }
        // `=` is accepted as well as `:`, so that a deck's TOML file can be pasted in.
        let headed =
            text.split_once([':', '=']).and_then(|(head, rest)| match Heading::of(head)? {
                // A line such as `me: green, pipe, hall -> Bo` is the writer's own suggestion, and
                // not a heading.
                Heading::Me
                    if (rest.contains(',') || split_arrow(rest).is_some())
                        && words(rest).len() > 2 =>
                {
                    None
                }
                heading => Some((Some(heading), rest)),
            });
        let (heading, text) = headed.unwrap_or((None, &text));
        if let Some(first) = lines.iter().find(|it| heading.is_some() && it.heading == heading) {
            let first = first.number;
            return refuse(format!("line {first} has the same heading; give one game at a time"));
        }
        lines.push(Line { number, heading, text: text.trim().to_owned() });
    }
    Ok(lines)
}
