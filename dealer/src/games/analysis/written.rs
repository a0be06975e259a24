//! Checks messages that may have been written by hand.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{
    json,
    text::{excerpt, nearest},
};

pub const NOT_STARTED: &str = "the first message must be `game_start`";

/// A message, and the text that it comes from.
#[derive(Clone, Debug)]
pub struct Written<'a> {
    pub source: &'a str,
    pub fields: Map<String, Value>,
}

impl Written<'_> {
    pub fn kind(&self) -> &str {
        self.fields.get("type").and_then(Value::as_str).unwrap_or_default()
    }

    /// The warning for a message that the game does not know.
    pub(in crate::games) fn skipped(&self) -> String {
        format!("skipped a message of the unknown type `{}`", excerpt(self.kind().as_bytes(), 40))
    }
}

pub fn parse<Message: DeserializeOwned>(line: &str) -> Result<Message, String> {
    serde_json::from_str(line).map_err(|error| error.to_string())
}

/// Reads `written`, supplying the fields from which nothing follows.
pub fn parse_written<Message: DeserializeOwned>(written: &Written) -> Result<Message, String> {
    const NUMBER: &str = "a whole number from 0";
    let idle = [
        ("number", Value::from(1)),
        ("round", 1.into()),
        ("max_rounds", i32::MAX.into()),
        ("seed", 0.into()),
        ("reason", "forfeit".into()),
        ("correct", false.into()),
    ];
    let mut fields = written.fields.clone();
    for (key, default) in idle {
        let value = fields.entry(key).or_insert(Value::Null);
        if value.is_null() {
            *value = default;
        }
    }
    // With `type` first the rest is read in place, so an error can name its field.
    let kind = fields.remove("type").unwrap_or_default();
    let text = format!(r#"{{"type":{kind},{}"#, &Value::Object(fields).to_string()[1..]);
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(
        |error| {
            let why =
                json::complaint(error.inner()).replace("usize", NUMBER).replace("u32", NUMBER);
            let why = excerpt(why.as_bytes(), 200);
            match error.path().to_string().as_str() {
                "." => why,
                path => format!("`{}`: {why}", excerpt(path.as_bytes(), 80)),
            }
        },
    )
}

pub fn check_seat(seat: usize, players: usize) -> Result<(), String> {
    if seat < players {
        return Ok(());
    }
    Err(format!("there is no seat {seat}; the {players} seats are numbered from 0"))
}

/// Every one of `cards` must be among `known`, which are called `noun`.
pub fn check_cards<Card: Display + PartialEq>(
    cards: &[Card],
    known: &[Card],
    noun: &str,
) -> Result<(), String> {
    let Some(stranger) = cards.iter().find(|card| !known.contains(card)) else { return Ok(()) };
    let known = super::names(known);
    let hint = nearest(&stranger.to_string(), known.iter().map(String::as_str));
    let hint = hint.map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default();
    Err(format!("there is no {noun} `{stranger}`{hint}"))
}
