//! Reads TOML files, and reports each mistake with its line number.

use std::{io::Read, path::Path};

use serde::de::DeserializeOwned;

use super::read::{line_at, read_text, read_text_from};
use crate::{
    bad_input,
    error::{Error, Result},
    shape::Mismatch,
    text::{nearest, printable},
};

/// The most bytes that a deck, tournament file or `bot.toml` may have.
const SETTINGS_LIMIT: u64 = 1 << 20;

/// The text of a TOML file. It is kept so that later checks can report a line number too.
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
        ::toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            match Mismatch::from_message(error.message()) {
                Mismatch::MissingField(key) => {
                    self.error_at(offset, &format!("missing key `{key}`"))
                }
                Mismatch::UnknownField { name, known } => {
                    self.error_at(offset, &unknown_key(&name, &known))
                }
                Mismatch::Other(_) => self.error_of(&error),
            }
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

fn unknown_key(key: &str, known: &[String]) -> String {
    let longer = known.iter().map(String::as_str).find(|it| it.starts_with(&format!("{key}_")));
    match longer.or_else(|| nearest(key, known.iter().map(String::as_str))) {
        Some(likely) => format!("unknown key `{key}`; did you mean `{likely}`?"),
        None => format!("unknown key `{key}`; the keys are {}", known.join(", ")),
    }
}
