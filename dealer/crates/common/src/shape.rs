//! Explains why a JSON value does not have the shape of a type, in words for the author of a bot.
//!
//! Tracking the path costs time, so a caller on a hot path parses the usual way first, and comes
//! here only to explain a failure.

use serde::{Deserialize, de::value::MapDeserializer};
use serde_json::Value;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("missing field `{0}`")]
    MissingField(String),
    #[error("unknown field `{name}`")]
    UnknownField { name: String, known: Vec<String> },
    #[error("{0}")]
    Other(String),
}

impl Mismatch {
    /// Reads one of serde's messages, since its errors carry nothing but text. The tests below fail
    /// if that text changes.
    pub(crate) fn from_message(message: &str) -> Self {
        if let Some(name) = message.strip_prefix("missing field ") {
            return Self::MissingField(name.trim_matches('`').to_owned());
        }
        if let Some((name, known)) = message
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let known = known.split('`').skip(1).step_by(2).map(str::to_owned).collect();
            return Self::UnknownField { name: name.to_owned(), known };
        }
        let Some((found, expected)) = message.rsplit_once(", expected ") else {
            return Self::Other(message.to_owned());
        };
        // Bots are written in any language, so Rust's names for types mean nothing to their authors.
        let found = match found.strip_prefix("invalid type: ").unwrap_or(found) {
            "sequence" => "a list",
            "map" => "an object",
            other => other,
        };
        let expected = match expected {
            "i64" => "a whole number",
            "u32" | "usize" => "a whole number from 0",
            "a sequence" => "a list",
            "fewer elements in array" => "a shorter list",
            other => other,
        };
        Self::Other(format!("{found}, expected {expected}"))
    }
}

/// A mismatch and where it is: `cards[2]`, or `.` for the value as a whole.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {mismatch}")]
pub struct Located {
    pub path: String,
    pub mismatch: Mismatch,
}

impl From<serde_path_to_error::Error<serde_json::Error>> for Located {
    fn from(error: serde_path_to_error::Error<serde_json::Error>) -> Self {
        let (path, error) = (error.path().to_string(), error.into_inner());
        let message = error.to_string();
        let position = format!(" at line {} column {}", error.line(), error.column());
        let mismatch = match message.strip_suffix(&position).unwrap_or(&message) {
            // The text is valid JSON, so this can only be a list that goes on for too long.
            "trailing characters" => Mismatch::Other("the list has too many items".to_owned()),
            message => Mismatch::from_message(message),
        };
        Self { path, mismatch }
    }
}

pub fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Located> {
    let Value::Object(fields) = value else { return Ok(serde_path_to_error::deserialize(value)?) };
    // A message whose `type` does not come first is buffered while it is read, which loses the path.
    let others = fields.iter().filter(|(key, _)| *key != "type");
    let fields = fields.get_key_value("type").into_iter().chain(others);
    let fields = MapDeserializer::new(fields.map(|(key, value)| (key.as_str(), value)));
    Ok(serde_path_to_error::deserialize(fields)?)
}

/// Does the same as [`read`] for a type that borrows from `json`, which must be valid JSON.
pub fn read_text<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Located> {
    Ok(serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Guess {
        cards: Vec<i64>,
        note: Option<String>,
    }

    /// Checks that a value and its text give the same explanation, and returns it.
    fn problem(value: Value) -> String {
        let problem = read::<Guess>(&value).unwrap_err().to_string();
        assert_eq!(read_text::<Guess>(&value.to_string()).unwrap_err().to_string(), problem);
        problem
    }

    #[test]
    fn each_mismatch_is_named_with_its_place() {
        let guess = read::<Guess>(&json!({"cards": [-1], "note": null})).unwrap();
        assert_eq!(guess, Guess { cards: vec![-1], note: None });
        assert_eq!(problem(json!({})), ".: missing field `cards`");
        assert_eq!(problem(json!({"cards": [1, null]})), "cards[1]: null, expected a whole number");
        assert_eq!(problem(json!({"cards": 3})), "cards: integer `3`, expected a list");
        assert_eq!(problem(json!({"cards": {}})), "cards: an object, expected a list");
        assert_eq!(problem(json!({"cards": [[]]})), "cards[0]: a list, expected a whole number");
        assert_eq!(problem(json!({"card": []})), "card: unknown field `card`");
        let nested = read::<Vec<Guess>>(&json!([{"cards": []}, {"cards": [[]]}])).unwrap_err();
        assert_eq!(nested.path, "[1].cards[0]");
        let long = read::<[u32; 1]>(&json!([1, 2])).unwrap_err();
        assert_eq!(long.to_string(), ".: invalid length 2, expected a shorter list");
        let long = read_text::<[u32; 1]>("[1, 2]").unwrap_err();
        assert_eq!(long.to_string(), ".: the list has too many items");
    }

    #[test]
    fn an_unknown_field_comes_with_the_known_ones() {
        let known = vec!["cards".to_owned(), "note".to_owned()];
        let found = read::<Guess>(&json!({"a`b": 1})).unwrap_err().mismatch;
        assert_eq!(found, Mismatch::UnknownField { name: "a`b".to_owned(), known });
    }

    #[test]
    fn a_message_keeps_the_path_although_its_type_sorts_last() {
        let message = json!({"type": "make_accusation", "id": 2, "round": "one"});
        let wrong = read::<dealer_protocol::deduction::Message>(&message).unwrap_err();
        assert_eq!(wrong.to_string(), r#"round: string "one", expected a whole number from 0"#);
    }
}
