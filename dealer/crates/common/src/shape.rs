//! Says why a value does not have the shape of a type, as data and not as serde's text.
//!
//! Callers first parse the usual way, and come here only to explain a failure.

use std::fmt::Display;

use serde::{
    Deserialize, Deserializer,
    de::{
        self, Expected, IntoDeserializer, Unexpected, Visitor,
        value::{MapDeserializer, SeqDeserializer},
    },
};
use serde_json::Value;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("missing field `{0}`")]
    MissingField(&'static str),
    #[error("unknown field `{name}`")]
    UnknownField { name: String, known: &'static [&'static str] },
    #[error("{found}, expected {expected}")]
    WrongValue { found: String, expected: String },
    #[error("{0}")]
    Other(String),
}

/// A mismatch and where it is: `cards[2]`, or `.` for the value as a whole.
#[derive(Debug)]
pub struct Located {
    pub path: String,
    pub mismatch: Mismatch,
}

pub fn read<'de, T: Deserialize<'de>>(value: Value) -> Result<T, Located> {
    serde_path_to_error::deserialize(Reader(value))
        .map_err(|error| Located { path: error.path().to_string(), mismatch: error.into_inner() })
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField(name)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownField { name: name.to_owned(), known }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => "null".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "an object".to_owned(),
            other => other.to_string(),
        };
        // Bots are written in any language, so Rust's names for types mean nothing to their authors.
        let expected = match expected.to_string().as_str() {
            "i64" => "a whole number".to_owned(),
            "u32" | "usize" => "a whole number from 0".to_owned(),
            "a sequence" => "a list".to_owned(),
            other => other.to_owned(),
        };
        Self::WrongValue { found, expected }
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::Other(format!("invalid value: {}", Self::invalid_type(found, expected)))
    }
}

struct Reader(Value);

impl IntoDeserializer<'_, Mismatch> for Reader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(value),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_string(text),
            Value::Array(items) => {
                SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor)
            }
            Value::Object(mut fields) => {
                // With `type` first, a message is read in place and an error can name its field.
                let fields = fields.remove_entry("type").into_iter().chain(fields);
                MapDeserializer::new(fields.map(|(key, value)| (key, Self(value))))
                    .deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(variant.into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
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

    fn problem(value: Value) -> String {
        let Located { path, mismatch } = read::<Guess>(value).unwrap_err();
        format!("{path}: {mismatch}")
    }

    #[test]
    fn each_mismatch_is_named_with_its_place() {
        let guess = read::<Guess>(json!({"cards": [-1], "note": null})).unwrap();
        assert_eq!(guess, Guess { cards: vec![-1], note: None });
        assert_eq!(problem(json!({})), ".: missing field `cards`");
        assert_eq!(problem(json!({"cards": [1, null]})), "cards[1]: null, expected a whole number");
        assert_eq!(problem(json!({"cards": 3})), "cards: integer `3`, expected a list");
        assert_eq!(problem(json!({"card": []})), "card: unknown field `card`");
    }
}
