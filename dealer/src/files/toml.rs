//! TOML files whose mistakes are named with their line.

use std::{io::Read, path::Path};

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::read::{line_at, read_text, read_text_from};
use crate::{
    error::usage,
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

    /// With `deny_unknown_fields` on `T`, a mistyped key is named with the nearest valid one.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        ::toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at(offset, &self.explain(error.message().trim_end(), offset))
        })
    }

    pub fn error_at(&self, offset: usize, message: &str) -> anyhow::Error {
        let line = line_at(self.text.as_bytes(), offset);
        usage!("{}, line {line}: {}", self.name, printable(message))
    }

    fn explain(&self, message: &str, offset: usize) -> String {
        // serde's words are: unknown field `a`, expected one of `b`, `c`
        let mut quoted = message.split('`').skip(1).step_by(2);
        if let (true, Some(key)) = (message.starts_with("unknown field"), quoted.next()) {
            let valid: Vec<&str> = quoted.collect();
            let longer = valid.iter().copied().find(|it| it.starts_with(&format!("{key}_")));
            return match longer.or_else(|| nearest(key, valid.iter().copied())) {
                Some(likely) => format!("unknown key `{key}`; did you mean `{likely}`?"),
                None => format!("unknown key `{key}`; the keys are {}", valid.join(", ")),
            };
        }
        let line = self.text.lines().nth(line_at(self.text.as_bytes(), offset) - 1).unwrap_or("");
        let hint = if line.contains(['“', '”', '‘']) {
            "; use straight quotes (\"), not curly ones"
        } else if line.starts_with("```") {
            "; remove the ``` lines around the text"
        } else if line.contains('\u{a0}') {
            "; this line has a no-break space where a blank belongs"
        } else {
            ""
        };
        format!("{}{hint}", message.replace("missing field", "missing key").replace('\n', "; "))
    }
}
