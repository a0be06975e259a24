//! Checks messages that may have been written by hand.

use std::{fmt::Display, str::FromStr};

use dealer_common::{
    shape::{self, Located},
    text::{excerpt, nearest},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Why a message is invalid. The caller adds its position in the file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(pub String);

impl BadMessage {
    pub fn not_started() -> Self {
        Self("the first message must be `game_start`".to_owned())
    }
}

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
    pub(crate) fn skipped(&self) -> String {
        format!("skipped a message of the unknown type `{}`", excerpt(self.kind().as_bytes(), 40))
    }
}

pub fn parse<Message: FromStr<Err: Display>>(line: &str) -> Result<Message, BadMessage> {
    Message::from_str(line).map_err(|error| BadMessage(error.to_string()))
}

/// Parses `written`, with defaults for missing fields that no deduction depends on.
pub fn parse_written<Message: DeserializeOwned>(written: &Written) -> Result<Message, BadMessage> {
    shape::read(&with_defaults(written)).map_err(BadMessage::from)
}

fn with_defaults(written: &Written) -> Value {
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
    Value::Object(fields)
}

impl From<Located> for BadMessage {
    fn from(Located { path, mismatch }: Located) -> Self {
        let why = excerpt(mismatch.to_string().as_bytes(), 200);
        Self(if path == "." { why } else { format!("`{}`: {why}", excerpt(path.as_bytes(), 80)) })
    }
}

pub fn check_seat(seat: usize, players: usize) -> Result<(), BadMessage> {
    if seat < players {
        return Ok(());
    }
    Err(BadMessage(format!("there is no seat {seat}; the {players} seats are numbered from 0")))
}

/// Fails unless all of `cards` are among `known`. `noun` is what the error calls them.
pub fn check_cards<Card: Display + PartialEq>(
    cards: &[Card],
    known: &[Card],
    noun: &str,
) -> Result<(), BadMessage> {
    let Some(unknown) = cards.iter().find(|card| !known.contains(card)) else { return Ok(()) };
    let known: Vec<String> = known.iter().map(Card::to_string).collect();
    let hint = nearest(&unknown.to_string(), known.iter().map(String::as_str));
    let hint = hint.map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default();
    Err(BadMessage(format!("there is no {noun} `{unknown}`{hint}")))
}
