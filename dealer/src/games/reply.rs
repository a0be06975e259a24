//! Reads the fields of a reply, and makes the checks that several games share.

use std::borrow::Cow;

use dealer_protocol::Name;
use serde::Deserialize;

use crate::{
    fault::Fault,
    json,
    text::{count, excerpt, list, suggestion},
};

/// A string as it came over the wire, borrowed where possible.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Parses a reply that is known to be an object. `shape` shows a right one, for the lesson.
pub fn parse_reply<'a, T: Deserialize<'a>>(reply: &'a str, shape: &str) -> Result<T, Fault> {
    serde_json::from_str(reply).map_err(|error| {
        if !error.is_data() {
            return Fault::not_json(reply.as_bytes(), &error);
        }
        let located = serde_path_to_error::deserialize::<_, T>(
            &mut serde_json::Deserializer::from_str(reply),
        );
        let path = located.err().map(|error| error.path().to_string()).unwrap_or_default();
        let message = json::complaint(&error);
        let fault = match message.strip_prefix("missing field ") {
            Some(field) => Fault::malformed("missing field", format!("the reply lacks {field}")),
            None => {
                let message = message.replace("i64", "a whole number").replace("sequence", "list");
                let message = message.trim_start_matches("invalid type: ");
                Fault::malformed("wrong type", format!("`{path}` is wrong: {message}"))
            }
        };
        fault.mend(format!("a reply looks like {shape}"))
    })
}

/// The place of `text` in `names`, which are all the `noun`s.
pub fn find_name(names: &[Name], text: &str, noun: &str) -> Result<u32, Fault> {
    let place = names.iter().position(|name| *name == text).ok_or_else(|| {
        let shown = excerpt(text.as_bytes(), 80);
        Fault::illegal("unknown card", format!("`{shown}` is not a {noun} in this game"))
            .mend(suggestion(text, names.iter().map(Name::as_str)))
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
            .mend(choices())),
        [card, ..] => {
            let detail = format!("it showed {}, which is not in `options`", name(*card));
            let none = "when `options` is empty, reply with \"card\": null".to_owned();
            Err(Fault::illegal("card not in options", detail).mend(if options.is_empty() {
                none
            } else {
                choices()
            }))
        }
    }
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
    Err(Fault::illegal("wrong number of cards", detail).mend(format!("guess exactly {wanted}")))
}

pub fn repeated(name: &str) -> Fault {
    Fault::illegal("repeated card", format!("it named {name} twice")).mend("name each at most once")
}
