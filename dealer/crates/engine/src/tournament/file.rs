//! Reads a tournament file. Every error names its line.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dealer_common::{Result, files::TomlFile};
use dealer_games::SharedGame;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Grid, Settings};
use crate::{
    bots,
    options::{GameOptions, LimitOptions, TimeLimit, parse_memory},
};

type Entry = Option<Spanned<Value>>;
type RuleEntries = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    game: Option<Spanned<String>>,
    submissions: Option<PathBuf>,
    bots: Entry,
    #[serde(default)]
    gauntlet: bool,
    seats: Entry,
    games_per_bot: Entry,
    budget: Entry,
    max_rounds: Entry,
    seed: Entry,
    timeout: Entry,
    startup_timeout: Entry,
    game_time: Entry,
    build_timeout: Entry,
    memory: Entry,
    allow_read: Entry,
    sandbox: Option<bool>,
    #[serde(default)]
    fresh: bool,
    bench: Option<bool>,
    #[serde(default)]
    rules: RuleEntries,
    /// Parts of a grid that is not a full product. Each has `seats` and rules side by side.
    #[serde(default)]
    grid: Vec<RuleEntries>,
}

struct Reader<'a> {
    file: &'a TomlFile,
    folder: &'a Path,
    game: Option<SharedGame>,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let toml = TomlFile::open(path)?;
        let file: File = toml.parse()?;
        let find = |name: &Spanned<String>| {
            dealer_games::find(name.get_ref().trim())
                .map_err(|error| toml.error_at(name.span().start, &error.to_string()))
        };
        let game = file.game.as_ref().map(find).transpose()?;
        let reader = Reader {
            file: &toml,
            folder: path.parent().unwrap_or(Path::new("")),
            game: game.clone(),
        };

        let base = reader.grid(Grid::default(), &file.seats, &file.rules)?;
        let part = |mut entries: RuleEntries| {
            reader.grid(base.clone(), &entries.remove("seats"), &entries)
        };
        let mut grids: Vec<Grid> = file.grid.into_iter().map(part).collect::<Result<_>>()?;
        if grids.is_empty() {
            grids.push(base);
        }
        let time = |entry| reader.one(entry, |text| text.parse::<TimeLimit>());
        Ok(Self {
            file: Some(path.to_owned()),
            game: GameOptions {
                game,
                rules: Vec::new(),
                max_rounds: reader.one(&file.max_rounds, positive)?,
                seed: reader.one(&file.seed, |text| Ok(text.to_owned()))?,
            },
            limits: LimitOptions {
                timeout: time(&file.timeout)?,
                startup_timeout: time(&file.startup_timeout)?,
                game_time: time(&file.game_time)?,
                build_timeout: time(&file.build_timeout)?,
                fresh: file.fresh,
                no_bench: file.bench == Some(false),
                sandbox: file.sandbox,
                memory: reader.one(&file.memory, parse_memory)?,
                allow_read: reader.many(&file.allow_read, |path| Ok(reader.folder.join(path)))?,
            },
            grids,
            submissions: file.submissions.map(|path| reader.folder.join(path)),
            bots: reader.many(&file.bots, |bot| Ok(bots::rebase(bot, reader.folder)))?,
            gauntlet: file.gauntlet,
            games_per_bot: reader.one(&file.games_per_bot, positive)?,
            budget: reader.one(&file.budget, positive)?,
        })
    }
}

fn positive(text: &str) -> Result<u32, &'static str> {
    match text.trim().parse::<i32>() {
        Ok(number @ 1..) => Ok(number as u32),
        _ => Err("write a whole number of at least 1"),
    }
}

/// A number and its text in quotes mean the same.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Reader<'_> {
    fn convert<T>(
        &self,
        at: usize,
        value: &Value,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<T> {
        let parsed = text_of(value)
            .ok_or("write one number, or text in quotes")
            .and_then(|text| parse(&text));
        parsed.map_err(|advice| {
            self.file.error_at(at, &format!("{value} will not do here; {advice}"))
        })
    }

    fn one<T>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>> {
        entry
            .as_ref()
            .map(|entry| self.convert(entry.span().start, entry.get_ref(), parse))
            .transpose()
    }

    /// A value or a list.
    fn many<T>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Vec<T>> {
        let Some(entry) = entry else { return Ok(Vec::new()) };
        let values =
            entry.get_ref().as_array().map_or(std::slice::from_ref(entry.get_ref()), Vec::as_slice);
        values.iter().map(|value| self.convert(entry.span().start, value, &parse)).collect()
    }

    fn grid(&self, mut grid: Grid, seats: &Entry, rules: &RuleEntries) -> Result<Grid> {
        let mut lists = seats.iter().chain(rules.values());
        if let Some(empty) =
            lists.find(|entry| entry.get_ref().as_array().is_some_and(Vec::is_empty))
        {
            return Err(self
                .file
                .error_at(empty.span().start, "this list is empty; give it a value"));
        }
        if seats.is_some() {
            grid.seats = self.many(seats, |text| positive(text).map(|seats| seats as usize))?;
        }
        for (key, entry) in rules {
            // If the file names no game, an option or the handshake may still choose any of them.
            let has_rule = |game: &SharedGame| dealer_games::check_rule(&**game, key).is_ok();
            let owner =
                self.game.clone().or_else(|| dealer_games::all().into_iter().find(has_rule));
            let rule =
                dealer_games::check_rule(&*owner.unwrap_or_else(dealer_games::default_game), key)
                    .map_err(|error| {
                    let is_setting =
                        ["seats", "games_per_bot", "timeout", "submissions", "bots", "seed"]
                            .contains(&&**key);
                    let message = if is_setting {
                        format!("`{key}` is not a rule; move it above the first [table]")
                    } else {
                        error.to_string()
                    };
                    self.file.error_at(entry.span().start, &message)
                })?;
            let value = |text: &str| match rule.is_file {
                true => Ok(self.folder.join(text).to_string_lossy().into()),
                false => Ok(text.into()),
            };
            grid.rules.insert(key.clone(), self.many(&Some(entry.clone()), value)?);
        }
        Ok(grid)
    }
}
