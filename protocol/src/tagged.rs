//! Reads an object whose `type` field selects its shape.
//!
//! serde's own tagged enums buffer every message. The dealer always writes `type` first, so the
//! rest can be read in place; only other writers pay for a buffer.

use std::{borrow::Cow, fmt, marker::PhantomData};

use serde::de::{Deserializer, Error, MapAccess, Visitor, value::MapAccessDeserializer};
use serde_json::{Map, Value};

pub(crate) trait Tagged: Sized {
    fn from_fields<'de, D: Deserializer<'de>>(tag: &str, fields: D) -> Result<Self, D::Error>;
}

pub(crate) fn deserialize<'de, T: Tagged, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    input.deserialize_map(TaggedVisitor(PhantomData))
}

#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct TaggedVisitor<T>(PhantomData<T>);

impl<'de, T: Tagged> Visitor<'de> for TaggedVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a `type`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let Text(first) = map.next_key()?.ok_or_else(|| Error::missing_field("type"))?;
        if first == "type" {
            let Text(tag) = map.next_value()?;
            return T::from_fields(&tag, MapAccessDeserializer::new(map));
        }
        let mut fields = Map::new();
        fields.insert(first.into_owned(), map.next_value()?);
        while let Some((key, value)) = map.next_entry()? {
            fields.insert(key, value);
        }
        let Some(Value::String(tag)) = fields.remove("type") else {
            return Err(Error::missing_field("type"));
        };
        T::from_fields(&tag, Value::Object(fields)).map_err(Error::custom)
    }
}
