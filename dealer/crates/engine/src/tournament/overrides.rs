//! The `[entrants.NAME]` tables of a tournament file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dealer_common::{Result, files::TomlFile, text::suggestion};
use dealer_results::Override;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

const KEYS: [&str; 4] = ["main", "build", "run", "exclude"];

pub type Entries = BTreeMap<String, BTreeMap<Spanned<String>, Value>>;

/// Only the roster and the overrides, since reading the rest may start a referee.
pub fn read_again(path: &Path) -> Result<(Option<PathBuf>, BTreeMap<String, Override>)> {
    #[derive(Deserialize)]
    struct Keys {
        roster: Option<PathBuf>,
        #[serde(default)]
        entrants: Entries,
    }

    let file = TomlFile::open(path)?;
    let Keys { roster, entrants } = file.parse()?;
    Ok((roster.map(|roster| path.with_file_name(roster)), read(&file, entrants)?))
}

pub fn read(file: &TomlFile, entries: Entries) -> Result<BTreeMap<String, Override>> {
    let mut overrides = BTreeMap::new();
    for (name, entry) in entries {
        let start = entry.keys().map(|key| key.span().start).min().unwrap_or(0);
        let mut table = Table::new();
        for (key, value) in entry {
            let (at, key) = (key.span().start, key.into_inner());
            if value.is_table() {
                let advice = format!("a name with a dot needs quotes: [entrants.\"{name}.{key}\"]");
                return Err(file.error_at(at, &advice));
            }
            if !KEYS.contains(&&*key) {
                let advice = suggestion(&key, KEYS);
                let place = "a setting of the tournament belongs above the first [table]";
                return Err(file.error_at(at, &format!("unknown key `{key}` ({place}); {advice}")));
            }
            table.insert(key, value);
        }
        let ruling = ruling(table)?.map_err(|problem| file.error_at(start, &problem))?;
        overrides.extend(ruling.map(|ruling| (name.trim().to_owned(), ruling)));
    }
    Ok(overrides)
}

fn ruling(mut table: Table) -> Result<Result<Option<Override>, String>> {
    let wrong = |problem: &str| Ok(Err(problem.to_owned()));
    match table.remove("exclude") {
        Some(Value::String(reason)) => return Ok(Ok(Some(Override::Exclude(reason)))),
        Some(Value::Boolean(true)) => return Ok(Ok(Some(Override::Exclude(String::new())))),
        Some(Value::Boolean(false)) | None => {}
        Some(_) => return wrong("`exclude` takes the reason, in quotes"),
    }
    match table.remove("main") {
        Some(_) if !table.is_empty() => wrong("give either `main`, or `build` and `run`"),
        Some(Value::String(main)) if !main.trim().is_empty() => {
            Ok(Ok(Some(Override::Main(main.trim().to_owned()))))
        }
        Some(_) => wrong("`main` takes the name of a file, in quotes"),
        None if table.is_empty() => Ok(Ok(None)),
        None => {
            let text = table.to_string();
            let checked = dealer_classroom::inspect_bot_toml(text.as_bytes())?;
            let problem = |it| format!("these commands would not do in a bot.toml ({it})");
            Ok(checked.map(|_| Some(Override::Commands(text))).map_err(problem))
        }
    }
}
