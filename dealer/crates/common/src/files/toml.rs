//! TOML files whose mistakes are named with their line.

use std::{cmp::Reverse, io::Read, path::Path};

use ::toml::{
    Spanned,
    de::{DeString, DeTable, DeValue},
};
use serde::de::{
    DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, value::MapAccessDeserializer,
};

use super::read::{line_at, read_text, read_text_from};
use crate::{
    bad_input,
    error::{Error, Result},
    shape::{Failure, Mismatch},
    text::{nearest, printable},
};

/// The most bytes that a deck, tournament file or `bot.toml` may have.
const SETTINGS_LIMIT: u64 = 1 << 20;

/// A TOML file, kept so that later checks can name a line too.
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: read_text(path, SETTINGS_LIMIT)? })
    }

    pub fn read(input: impl Read, name: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), text: read_text_from(input, name, SETTINGS_LIMIT)? })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// With `deny_unknown_fields` on `T`, a mistyped key is named with the nearest valid one.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let table = DeTable::parse(&self.text).map_err(|error| self.error_of(&error))?;
        let mut entries: Vec<_> = table.into_inner().into_iter().collect();
        entries.sort_by_key(|(key, _)| Reverse(key.span().start));
        let mut entries = Entries { rest: entries, key_offset: 0, value: None, value_error: None };
        let parsed = T::deserialize(MapAccessDeserializer::new(&mut entries));
        parsed.map_err(|failure| match (entries.value_error, failure.0.mismatch) {
            (Some(error), _) => self.error_of(&error),
            (_, Mismatch::MissingField(key)) => self.error_at(0, &format!("missing key `{key}`")),
            (_, Mismatch::UnknownField { name, known }) => {
                self.error_at(entries.key_offset, &unknown_key(&name, known))
            }
            (_, other) => self.error_at(entries.key_offset, &other.to_string()),
        })
    }

    pub fn error_at(&self, offset: usize, message: &str) -> Error {
        let line = line_at(self.text.as_bytes(), offset);
        bad_input!("{}, line {line}: {}", self.name, printable(message))
    }

    /// Adds a hint if the line has something in it that comes from copying and pasting.
    fn error_of(&self, error: &::toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(line_at(self.text.as_bytes(), offset) - 1).unwrap_or("");
        let hint = if line.contains(['“', '”', '‘']) {
            "; use straight quotes (\"), not curly ones"
        } else if line.starts_with("```") {
            "; remove the ``` lines around the text"
        } else if line.contains('\u{a0}') {
            "; this line has a no-break space where an ordinary space belongs"
        } else {
            ""
        };
        self.error_at(offset, &format!("{}{hint}", error.message().trim_end().replace('\n', "; ")))
    }
}

/// Feeds a file's top table to serde, so that a wrong key comes back as a [`Mismatch`].
struct Entries<'a> {
    /// The next one is last.
    rest: Vec<(Spanned<DeString<'a>>, Spanned<DeValue<'a>>)>,
    key_offset: usize,
    value: Option<Spanned<DeValue<'a>>>,
    value_error: Option<::toml::de::Error>,
}

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Failure> {
        let Some((key, value)) = self.rest.pop() else { return Ok(None) };
        (self.key_offset, self.value) = (key.span().start, Some(value));
        seed.deserialize(key.into_inner().into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Failure> {
        let no_value = || <Failure as serde::de::Error>::custom("the value is wrong");
        let value = self.value.take().ok_or_else(no_value)?;
        seed.deserialize(value.into_deserializer()).map_err(|error| {
            self.value_error = Some(error);
            no_value()
        })
    }
}

fn unknown_key(key: &str, known: &[&str]) -> String {
    let longer = known.iter().copied().find(|it| it.starts_with(&format!("{key}_")));
    match longer.or_else(|| nearest(key, known.iter().copied())) {
        Some(likely) => format!("unknown key `{key}`; did you mean `{likely}`?"),
        None => format!("unknown key `{key}`; the keys are {}", known.join(", ")),
    }
}
