//! The checks on moves that the card games share.

use std::{borrow::Cow, ops::ControlFlow};

use dealer_common::text::{count, excerpt, list, suggestion};
use dealer_protocol::Name;
use serde::Deserialize;

use crate::{MoveVisitor, fault::Fault};

/// A string as it came over the wire, borrowed where possible.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// The index of `text` in `names`. `noun` is what a fault calls them, such as "card".
pub fn find_name(names: &[Name], text: &str, noun: &str) -> Result<u32, Fault> {
    let place = names.iter().position(|name| *name == text).ok_or_else(|| {
        let shown = excerpt(text.as_bytes(), 80);
        Fault::illegal("unknown card", format!("`{shown}` is not a {noun} in this game"))
            .with_fix(suggestion(text, names.iter().map(Name::as_str)))
    })?;
    Ok(place as u32)
}

/// The card that a move shows, which must be one of `options` unless there are none.
pub fn check_reveal(
    numbers: &[u32],
    options: &[u32],
    name: impl Fn(u32) -> String,
) -> Result<Option<u32>, Fault> {
    let choices = || format!("show one of `options`: {}", list(options.iter().map(|&c| name(c))));
    match numbers {
        [] if options.is_empty() => Ok(None),
        [card] if options.contains(card) => Ok(Some(*card)),
        [] => Err(Fault::illegal("hidden card", "it showed nothing, but holds a named card")
            .with_fix(choices())),
        [card, ..] => {
            let detail = format!("it showed {}, which is not in `options`", name(*card));
            let none = "when `options` is empty, reply with \"card\": null".to_owned();
            Err(Fault::illegal("card not in options", detail).with_fix(if options.is_empty() {
                none
            } else {
                choices()
            }))
        }
    }
}

/// Visits the moves that [`check_reveal`] accepts.
pub fn visit_reveals(options: &[u32], visit: MoveVisitor) -> ControlFlow<()> {
    if options.is_empty() { visit(&[]) } else { options.chunks(1).try_for_each(visit) }
}

pub fn describe_reveal(numbers: &[u32], in_public: bool, name: impl Fn(u32) -> String) -> String {
    match numbers.first() {
        None => "has none".to_owned(),
        Some(_) if in_public => "shows a card".to_owned(),
        Some(&card) => format!("shows {}", name(card)),
    }
}

pub fn check_guess_length(numbers: &[u32], wanted: usize, noun: &str) -> Result<(), Fault> {
    if numbers.len() == wanted {
        return Ok(());
    }
    let detail =
        format!("it guessed {}, but the solution has {wanted}", count(numbers.len(), noun));
    Err(Fault::illegal("wrong number of cards", detail).with_fix(format!("guess exactly {wanted}")))
}

pub fn repeated(name: &str) -> Fault {
    Fault::illegal("repeated card", format!("it named {name} twice"))
        .with_fix("name each at most once")
}
