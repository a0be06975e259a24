//! Reads a tournament file. Every error names its line.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_classroom::Provided;
use dealer_common::{Error, Result, files::TomlFile};
use dealer_games::SharedGame;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Grid, Settings, overrides};
use crate::{
    bots,
    options::{
        GameOptions, LimitOptions, ProvidedOptions, TimeLimit, parse_increment, parse_memory,
        parse_sides,
    },
    referee::{GameFinder, is_outside},
};

type Entry = Option<Spanned<Value>>;
type RuleEntries = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    game: Option<Spanned<String>>,
    submissions: Option<Spanned<PathBuf>>,
    roster: Option<Spanned<PathBuf>>,
    #[serde(default)]
    entrants: overrides::Entries,
    bots: Entry,
    commands: Entry,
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
    increment: Entry,
    strikes: Entry,
    sides: Entry,
    provide: Entry,
    driver: Option<Spanned<PathBuf>>,
    hand_in: Entry,
    build_timeout: Entry,
    referee_timeout: Entry,
    memory: Entry,
    allow_read: Entry,
    sandbox: Option<bool>,
    #[serde(default)]
    fresh: bool,
    bench: Option<bool>,
    notebook: Option<bool>,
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
    /// Reads the provided files, which must not include the class's own.
    pub fn read_provided(&self) -> Result<Option<Arc<Provided>>> {
        let private = [&self.file, &self.roster, &self.submissions].into_iter().flatten();
        self.provided.read(&Vec::from_iter(private.map(PathBuf::as_path)))
    }

    /// Reads a file whose game is built in. No program is started.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, None, None)
    }

    /// `finder` starts the referee that the file names, unless an option has `chosen` one.
    pub fn read_with(
        path: &Path,
        finder: Option<GameFinder>,
        chosen: Option<&SharedGame>,
    ) -> Result<Self> {
        let toml = TomlFile::open(path)?;
        let file: File = toml.parse()?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut reader = Reader { file: &toml, folder, game: None };
        let timeout = reader.one(&file.referee_timeout, |text| text.parse::<TimeLimit>())?;
        let find = |entry: &Spanned<String>| {
            let name = entry.get_ref().trim();
            let found = dealer_games::find(name).or_else(|error| {
                let finder = finder.ok_or(error)?;
                let timeout = finder.timeout.or(timeout);
                GameFinder { timeout, ..finder }.find(&bots::rebase(name, folder))
            });
            found.map_err(|error| match error {
                Error::Input(why) => toml.error_at(entry.span().start, &why),
                other => other,
            })
        };
        let game = match chosen.filter(|game| is_outside(&***game)) {
            Some(game) => Some(game.clone()),
            None => file.game.as_ref().map(find).transpose()?,
        };
        reader.game.clone_from(&game);

        let base = reader.grid(Grid::default(), &file.seats, &file.rules)?;
        let part = |mut entries: RuleEntries| {
            reader.grid(base.clone(), &entries.remove("seats"), &entries)
        };
        let mut grids: Vec<Grid> = file.grid.into_iter().map(part).collect::<Result<_>>()?;
        if grids.is_empty() {
            grids.push(base);
        }
        let time = |entry| reader.one(entry, |text| text.parse::<TimeLimit>());
        let beside = |entry: Option<Spanned<PathBuf>>| match entry {
            Some(path) if path.get_ref().as_os_str().is_empty() => Err(toml
                .error_at(path.span().start, "this path is empty; name one, or remove the line")),
            _ => Ok(entry.map(|path| reader.folder.join(path.into_inner()))),
        };
        Ok(Self {
            file: Some(path.to_owned()),
            game: GameOptions {
                game,
                rules: Vec::new(),
                max_rounds: reader.one(&file.max_rounds, positive)?,
                sides: reader.sides(&file.sides)?,
                seed: reader.one(&file.seed, |text| Ok(text.to_owned()))?,
            },
            limits: LimitOptions {
                timeout: time(&file.timeout)?,
                startup_timeout: time(&file.startup_timeout)?,
                game_time: time(&file.game_time)?,
                increment_ms: reader.one(&file.increment, parse_increment)?,
                strikes: reader.one(&file.strikes, positive)?,
                build_timeout: time(&file.build_timeout)?,
                fresh: file.fresh,
                no_bench: file.bench == Some(false),
                sandbox: file.sandbox,
                memory: reader.one(&file.memory, parse_memory)?,
                allow_read: reader.many(&file.allow_read, |path| Ok(reader.folder.join(path)))?,
            },
            provided: ProvidedOptions {
                provide: reader.many(&file.provide, |path| match path {
                    "" => Err("name a file or a folder"),
                    _ => Ok(reader.folder.join(path)),
                })?,
                driver: beside(file.driver)?,
                hand_in: reader.one(&file.hand_in, |name| Ok(name.to_owned()))?,
            },
            grids,
            submissions: beside(file.submissions)?,
            roster: beside(file.roster)?,
            overrides: overrides::read(&toml, file.entrants)?,
            bots: reader.many(&file.bots, |bot| Ok(bots::rebase(bot, reader.folder)))?,
            entrants: reader.many(&file.commands, |bot| Ok(bots::rebase(bot, reader.folder)))?,
            forbid_notebook: file.notebook == Some(false),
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

/// Turns a boolean, list or table into its JSON, as it would be typed after `--rule`.
fn spell_out(value: &mut Value) {
    if text_of(value).is_none()
        && let Ok(json) = serde_json::to_string(value)
    {
        *value = Value::String(json);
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

    /// Sides are written as on the command line, or as a list of lists.
    fn sides(&self, entry: &Entry) -> Result<Option<Vec<Vec<usize>>>> {
        match entry {
            Some(lists) if lists.get_ref().is_array() => {
                let advice = "write the seats of each side, as in [[0, 2], [1, 3]]";
                let sides = lists.get_ref().clone().try_into();
                sides.map(Some).map_err(|_| self.file.error_at(lists.span().start, advice))
            }
            _ => self.one(entry, parse_sides),
        }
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
                    let is_setting = [
                        "seats",
                        "games_per_bot",
                        "timeout",
                        "submissions",
                        "roster",
                        "bots",
                        "seed",
                    ]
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
            // Only a switch and a referee's rules can be other than numbers and text.
            let is_switch = rule.default.parse::<bool>().is_ok();
            let mut entry = entry.clone();
            match entry.get_mut() {
                _ if !is_switch && !self.game.as_deref().is_some_and(is_outside) => {}
                Value::Array(values) => values.iter_mut().for_each(spell_out),
                single => spell_out(single),
            }
            grid.rules.insert(key.clone(), self.many(&Some(entry), value)?);
        }
        Ok(grid)
    }
}
