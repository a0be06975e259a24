//! Reads moves, and words the faults that the card games share.

use std::borrow::Cow;

use dealer_common::text::{count, excerpt, list, suggestion};
use dealer_protocol::Name;
use serde::Deserialize;

use crate::fault::Fault;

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

/// The fault for a move that shows something other than one of `options`.
pub fn wrong_reveal(numbers: &[u32], options: &[u32], name: impl Fn(u32) -> String) -> Fault {
    let choices = || format!("show one of `options`: {}", list(options.iter().map(|&c| name(c))));
    match numbers {
        [] => Fault::illegal("hidden card", "it showed nothing, but holds a named card")
            .with_fix(choices()),
        [card, ..] => {
            let detail = format!("it showed {}, which is not in `options`", name(*card));
            let none = "when `options` is empty, reply with \"card\": null".to_owned();
            let fix = if options.is_empty() { none } else { choices() };
            Fault::illegal("card not in options", detail).with_fix(fix)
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

pub fn wrong_guess_length(guessed: usize, wanted: usize, noun: &str) -> Fault {
    let detail = format!("it guessed {}, but the solution has {wanted}", count(guessed, noun));
    Fault::illegal("wrong number of cards", detail).with_fix(format!("guess exactly {wanted}"))
}

pub fn repeated(name: &str) -> Fault {
    Fault::illegal("repeated card", format!("it named {name} twice"))
        .with_fix("name each at most once")
}
