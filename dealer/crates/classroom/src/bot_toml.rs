//! `bot.toml`, in which a submission says how it is built and run.

use std::fmt;

use dealer_common::{files::TomlFile, shell};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::error::{Result, reject};

pub const NAME: &str = "bot.toml";
const SHELL_SIGNS: &[&str] = &["&&", "||", "|", ";", "&", "<", ">", ">>", "2>", "2>&1"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    build: Option<Spanned<Command>>,
    run: Spanned<Command>,
}

enum Command {
    Line(String),
    Words(Vec<String>),
}

pub struct Commands {
    /// The build command as one shell line, since builds often need `*.java` or `&&`.
    pub build: Option<String>,
    /// The words of the command that starts the bot. It is never empty.
    pub run: Vec<String>,
}

impl Commands {
    pub fn summary(&self) -> String {
        let build = self.build.iter().map(|build| format!("{build}, then ")).collect::<String>();
        format!("{NAME}: {build}{}", shell::join(&self.run))
    }
}

pub fn parse(bytes: &[u8]) -> Result<Commands> {
    TomlFile::read(bytes, NAME).and_then(|file| commands(&file)).map_err(|error| reject!("{error}"))
}

fn commands(file: &TomlFile) -> dealer_common::Result<Commands> {
    let Keys { build, run } = file.parse()?;
    let offset = run.span().start;
    let wrong = |problem: &str| file.error_at(offset, &format!("`run` {problem}"));
    let run = match run.into_inner() {
        Command::Words(words) => words,
        Command::Line(line) => {
            // Convert a Windows path first, since shell splitting would drop its backslashes.
            let line = if line.starts_with(".\\") { line.replace('\\', "/") } else { line };
            let words = shell::split(&line).map_err(|why| wrong(&format!("has a {why}")))?;
            if let Some(sign) = words.iter().find(|word| SHELL_SIGNS.contains(&word.as_str())) {
                return Err(wrong(&format!(
                    "is one command, which is run without a shell, so `{sign}` cannot work; use a script"
                )));
            }
            words
        }
    };
    if run.first().is_none_or(String::is_empty) {
        return Err(wrong("is empty; give a command such as \"python3 bot.py\""));
    }
    let build = build.map(|build| match build.into_inner() {
        Command::Line(line) => line,
        Command::Words(words) => shell::join(words),
    });
    Ok(Commands { build: build.filter(|line| !line.trim().is_empty()), run })
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Command;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a command in quotes, or a list of its words")
            }

            fn visit_str<E>(self, line: &str) -> Result<Command, E> {
                // A command copied from a web page may have no-break spaces.
                Ok(Command::Line(line.replace('\u{a0}', " ")))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, words: A) -> Result<Command, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(words)).map(Command::Words)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
