//! Says why a value does not have the shape of a type, as data and not as serde's text.
//!
//! Callers first parse the usual way, and come here only to explain a failure. The path is kept
//! here, since `serde_path_to_error` wraps every type in layers that are slow to compile.

mod messages;

use std::fmt::Display;

pub use messages::FromValue;
use serde::{
    Deserialize, Deserializer,
    de::{
        self, DeserializeSeed, Expected, IntoDeserializer, MapAccess, SeqAccess, Unexpected,
        Visitor, value::StrDeserializer,
    },
};
use serde_json::{Map, Value};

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
#[derive(Debug, thiserror::Error)]
#[error("{path}: {mismatch}")]
pub struct Located {
    pub path: String,
    pub mismatch: Mismatch,
}

pub fn read<'de, T: Deserialize<'de>>(value: &Value) -> Result<T, Located> {
    T::deserialize(Reader(value)).map_err(|failure| *failure.0)
}

/// It is boxed, and [`Reader`] borrows, so that less code is compiled for each type.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct Failure(pub(crate) Box<Located>);

impl Failure {
    fn here(mismatch: Mismatch) -> Self {
        Self(Box::new(Located { path: ".".to_owned(), mismatch }))
    }

    /// The same mismatch, seen from the value that holds this one at `step`.
    fn within(mut self, step: &str) -> Self {
        self.0.path = match &*self.0.path {
            "." => step.to_owned(),
            path if path.starts_with('[') => format!("{step}{path}"),
            path => format!("{step}.{path}"),
        };
        self
    }
}

impl de::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::here(Mismatch::Other(message.to_string()))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::here(Mismatch::MissingField(name))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::here(Mismatch::UnknownField { name: name.to_owned(), known })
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
        Self::here(Mismatch::WrongValue { found, expected })
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(format!("invalid value: {}", Self::invalid_type(found, expected).0.mismatch))
    }
}

struct Reader<'a>(&'a Value);

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => {
                let mut parts = Parts::of_list(items);
                let read = visitor.visit_seq(&mut parts)?;
                parts.check_all_read().map(|()| read)
            }
            Value::Object(fields) => visitor.visit_map(&mut Parts::of_object(fields)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// The items of a list or the fields of an object, each with its step of a path.
struct Parts<'a> {
    all: Vec<(String, &'a Value)>,
    next: usize,
}

impl<'a> Parts<'a> {
    fn of_list(items: &'a [Value]) -> Self {
        let all = items.iter().enumerate().map(|(place, item)| (format!("[{place}]"), item));
        Self { all: all.collect(), next: 0 }
    }

    fn of_object(fields: &'a Map<String, Value>) -> Self {
        // With `type` first, a message is read in place and an error can name its field.
        let others = fields.iter().filter(|(key, _)| *key != "type");
        let all = fields.get_key_value("type").into_iter().chain(others);
        Self { all: all.map(|(key, value)| (key.clone(), value)).collect(), next: 0 }
    }

    fn read_next<'de, S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        let Some((step, value)) = self.all.get(self.next) else { return Ok(None) };
        self.next += 1;
        seed.deserialize(Reader(value)).map(Some).map_err(|error| error.within(step))
    }

    fn check_all_read(&self) -> Result<(), Failure> {
        if self.next == self.all.len() {
            return Ok(());
        }
        Err(de::Error::invalid_length(self.all.len(), &&*format!("a list of {}", self.next)))
    }
}

impl<'de> SeqAccess<'de> for Parts<'_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        self.read_next(seed)
    }
}

impl<'de> MapAccess<'de> for Parts<'_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        let Some((key, _)) = self.all.get(self.next) else { return Ok(None) };
        let read = seed.deserialize(StrDeserializer::<Failure>::new(key));
        read.map(Some).map_err(|error| error.within(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failure> {
        self.read_next(seed)?.ok_or_else(|| de::Error::custom("a value is missing"))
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
        read::<Guess>(&value).unwrap_err().to_string()
    }

    #[test]
    fn each_mismatch_is_named_with_its_place() {
        let guess = read::<Guess>(&json!({"cards": [-1], "note": null})).unwrap();
        assert_eq!(guess, Guess { cards: vec![-1], note: None });
        assert_eq!(problem(json!({})), ".: missing field `cards`");
        assert_eq!(problem(json!({"cards": [1, null]})), "cards[1]: null, expected a whole number");
        assert_eq!(problem(json!({"cards": 3})), "cards: integer `3`, expected a list");
        assert_eq!(problem(json!({"card": []})), "card: unknown field `card`");
        let nested = read::<Vec<Guess>>(&json!([{"cards": []}, {"cards": [[]]}])).unwrap_err();
        assert_eq!(nested.path, "[1].cards[0]");
        let long = read::<[u32; 1]>(&json!([1, 2])).unwrap_err();
        assert_eq!(long.to_string(), ".: invalid length 2, expected a list of 1");
    }
}
