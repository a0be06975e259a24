//! `run.json`. Folders written by any release must still open, so a new field needs a default.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use dealer_common::{Result, bad_input, files, text::count};
use dealer_games::Rules;
use dealer_protocol::referee::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Class, HandIn, ProvidedFiles, Student, schedule::Design};

pub const PLAN_FILE: &str = "run.json";
/// The file that makes a folder a ladder.
pub const LADDER_FILE: &str = "ladder.sqlite";
const FORMAT: u32 = 1;
/// This is enough for the largest class, even if every entrant is excluded with the longest output.
const PLAN_LIMIT: u64 = 1 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    /// The version of the dealer that began the run.
    pub dealer: String,
    pub game: String,
    /// Set unless the game is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub referee: Option<KeptReferee>,
    /// Referees that have been replaced, but whose results stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_referees: Vec<EarlierReferee>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provided: Option<ProvidedFiles>,
    pub seed: String,
    /// Where the dealer was started; bots and paths are relative to it.
    pub workdir: PathBuf,
    pub design: Design,
    pub cells: Vec<Cell>,
    pub limits: Limits,
    pub entrants: Vec<Entrant>,
    #[serde(default)]
    pub excluded: Vec<Excluded>,
    /// The folder or zip that a tournament's submissions came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submissions: Option<PathBuf>,
    /// Further files that confined bots must not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The sandbox protections that were in effect.
    #[serde(default)]
    pub protections: Vec<String>,
    /// A bot that asks for the `notebook` field is refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forbid_notebook: bool,
    #[serde(default, skip_serializing_if = "Class::is_empty")]
    pub class: Class,
    /// Whether games outside this run have shown that one side can beat another. It is not stored.
    #[serde(skip)]
    pub has_rivals: bool,
}

/// The program that holds a game's rules, of which the run folder has a copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptReferee {
    /// The value of `--game`.
    pub given: String,
    /// The words that start the copy, in its folder.
    pub command: Vec<String>,
    /// The hash of the files that make it up, which also names the copy's folder.
    pub hash: String,
    /// How often all games have been played again because it changed.
    #[serde(default)]
    pub revision: u32,
    /// The time for each of its answers.
    pub timeout_ms: Option<u32>,
    /// The referee's answer to `hello`.
    pub description: Description,
    /// Whether it is told which moves the dealer made for a seat that has forfeited. Some stored
    /// runs were judged without that, and their games replay only in the same way.
    #[serde(default)]
    pub is_told_of_stand_ins: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EarlierReferee {
    pub referee: KeptReferee,
    /// The number and the edition of each of its games that its successor judges differently.
    pub games: Vec<(u32, u32)>,
}

/// One combination of settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub seats: usize,
    pub rules: Rules,
    /// In a stored run, `None` means that nobody has chosen a limit for a referee's game.
    pub max_rounds: Option<u32>,
    /// The seats of each side, or `None` if every seat plays for itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Vec<Vec<usize>>>,
}

/// Times are in milliseconds; `None` is no limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub timeout_ms: Option<u32>,
    pub startup_timeout_ms: Option<u32>,
    pub game_time_ms: Option<u32>,
    /// This is added to a seat's time for the game after each of its replies.
    #[serde(default, skip_serializing_if = "crate::record::is_zero")]
    pub increment_ms: u32,
    /// A seat forfeits at this many faults in a game, even if its moves have defaults. `None` stands
    /// for [`Self::DEFAULT_STRIKES`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strikes: Option<u32>,
    pub build_timeout_ms: u32,
    pub fresh: bool,
    pub bench: bool,
    /// Suspend a bot between its turns, once it has been seen to use the CPU outside them.
    #[serde(default)]
    pub suspend_burners: bool,
    /// In bytes, for a bot outside the sandbox. Only Windows can enforce it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<u64>,
    pub sandbox: Option<SandboxSettings>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxSettings {
    /// In bytes, for a bot with all its processes.
    pub memory: u64,
    pub allow_read: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// The BOT argument without any `NAME=`, or a submission's name.
    pub bot: String,
    /// It came from the tournament's submissions, and a copy is kept in the run folder.
    #[serde(default)]
    pub submitted: bool,
    /// Identifies a submission if another of the same name arrives: `ada.py`, or `leekim/12`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
    /// The hash of the files that make up the bot.
    pub hash: String,
    /// How often it has been replaced by a changed version.
    #[serde(default)]
    pub revision: u32,
    /// Its games have at least this [edition](crate::RunConfig::edition). It is raised whenever
    /// the entrant needs deals that nobody has seen.
    #[serde(default, skip_serializing_if = "crate::record::is_zero")]
    pub edition: u32,
    /// It joined a gauntlet after the run had begun.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// It is a variant that a search has chosen. If it fails `hello`, the run goes on and it forfeits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_fail_hello: bool,
    /// A later version that was tried in its place, and could not play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken_version: Option<Excluded>,
    /// This is set while the host's trouble leaves it without a result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub postponed: Option<Postponed>,
    #[serde(default)]
    pub one_shot: bool,
    #[serde(default)]
    pub full_state: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub notebook: bool,
    /// The name that the bot gave itself. It is untrusted text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    /// The dealer writes only `#rrggbb`, but the file may have been edited since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// On a ladder, a version that plays no more. These come last, and are in no standings.
    #[serde(skip)]
    pub retired: bool,
    /// On a ladder, why its result is no ground for a mark yet.
    #[serde(skip)]
    pub incomplete: Option<String>,
}

/// A submission that could not play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excluded {
    pub name: String,
    /// See [`Entrant::origin`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
    pub reason: String,
    /// What its compiler or the bot itself said.
    #[serde(default)]
    pub output: String,
    #[serde(default)]
    pub hash: String,
}

/// Part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

/// Why an entrant has no result because of the host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Postponed {
    /// What the host lacked, and how to put that right.
    pub reason: String,
    /// Whether it has been built and has answered `hello`. Until then it can still be excluded.
    #[serde(default)]
    pub is_admitted: bool,
}

impl Plan {
    /// A plan for a new run, started by this version of the dealer in the current directory.
    pub fn new(
        workdir: &Path,
        game: &str,
        seed: String,
        design: Design,
        cells: Vec<Cell>,
        limits: Limits,
        entrants: Vec<Entrant>,
    ) -> Self {
        Self {
            format: FORMAT,
            dealer: env!("CARGO_PKG_VERSION").to_owned(),
            game: game.to_owned(),
            referee: None,
            earlier_referees: Vec::new(),
            provided: None,
            seed,
            workdir: workdir.to_owned(),
            design,
            cells,
            limits,
            entrants,
            excluded: Vec::new(),
            submissions: None,
            secrets: Vec::new(),
            shard: None,
            protections: Vec::new(),
            forbid_notebook: false,
            class: Class::default(),
            has_rivals: false,
        }
    }

    /// Who handed in the submission of this name. Some stored runs record only its `origin`.
    pub fn hand_in(&self, submission: &str) -> HandIn {
        self.class.hand_ins.get(submission).cloned().unwrap_or_else(|| {
            let entrants = self.entrants.iter().filter(|it| it.submitted);
            let excluded = self.excluded.iter().map(|it| (&it.name, &it.origin));
            let mut origins = entrants.map(|it| (&it.bot, &it.origin)).chain(excluded);
            let origin = origins.find(|(name, _)| *name == submission).map(|(_, origin)| origin);
            let (name, id) = origin.and_then(|it| it.rsplit_once('/')).unwrap_or((submission, ""));
            HandIn { students: vec![Student::new(name, id)], ..HandIn::default() }
        })
    }

    pub fn is_tournament(&self) -> bool {
        matches!(
            self.design,
            Design::League { .. } | Design::Gauntlet { .. } | Design::Ladder { .. }
        )
    }

    /// An edition that is higher than that of any game so far, and so has deals that nobody has seen.
    pub fn unseen_edition(&self) -> u32 {
        self.edition_of(self.entrants.iter()).saturating_add(1)
    }

    pub(crate) fn edition_of<'a>(&self, entrants: impl Iterator<Item = &'a Entrant>) -> u32 {
        let first = self.referee.as_ref().map_or(0, |referee| referee.revision);
        let (revisions, least) = entrants.fold((first, 0), |(sum, least), entrant| {
            (sum.wrapping_add(entrant.revision), entrant.edition.max(least))
        });
        revisions.max(least)
    }

    /// The reason that is shown for an entrant that [is withheld](Self::is_withheld).
    pub const WITHHELD: &str = "the instructor excluded it after it had played";

    /// Whether the instructor has excluded this entrant since it played.
    pub fn is_withheld(&self, entrant: usize) -> bool {
        let Entrant { submitted, bot, .. } = &self.entrants[entrant];
        *submitted && self.class.hand_ins.get(bot).is_some_and(|hand_in| hand_in.withheld)
    }

    /// The name of everyone who was excluded, before or after playing, with the reason.
    pub fn exclusions(&self) -> impl Iterator<Item = (&str, &str)> {
        let withheld = (0..self.entrants.len()).filter(|&it| self.is_withheld(it));
        let withheld = withheld.map(|it| (&*self.entrants[it].name, Self::WITHHELD));
        self.excluded.iter().map(|it| (&*it.name, &*it.reason)).chain(withheld)
    }

    /// Whether this entrant has a place in the standings.
    pub fn is_ranked(&self, entrant: usize) -> bool {
        self.entrants[entrant].postponed.is_none() && !self.is_withheld(entrant)
    }

    pub fn provided_hash(&self) -> Option<&str> {
        self.provided.as_ref().map(|files| &*files.hash)
    }

    /// How many entrants are not retired.
    pub fn listed(&self) -> usize {
        self.entrants.partition_point(|entrant| !entrant.retired)
    }

    /// Whether other shards hold some of the run's games.
    pub fn is_split(&self) -> bool {
        self.shard.is_some_and(|shard| shard.count > 1)
    }

    /// For each cell, its seats and the rules in which cells differ: "3 seats, hidden 2".
    pub fn cell_labels(&self) -> Vec<String> {
        let label = |cell: &Cell| {
            let mut label = count(cell.seats, "seat");
            for (key, value) in &cell.rules {
                let mut values = Vec::new();
                for other in self.cells.iter().map(|other| other.rules.get(key)) {
                    if !values.contains(&other) {
                        values.push(other);
                    }
                }
                if values.len() > 1 {
                    let place =
                        1 + values.iter().take_while(|other| **other != Some(value)).count();
                    label += &match value {
                        Value::Object(_) => format!(", {key} {place}"),
                        Value::String(text) => format!(", {key} {text}"),
                        _ => format!(", {key} {value}"),
                    };
                }
            }
            label
        };
        self.cells.iter().map(label).collect()
    }

    /// The first difference that makes `other` a different run. Shards may differ in other fields.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let names = |plan: &Self| plan.entrants.iter().map(|e| e.name.clone()).collect::<Vec<_>>();
        let referee = |plan: &Self| plan.referee.as_ref().map(|it| (it.hash.clone(), it.revision));
        let differences = [
            ("game", self.game != other.game),
            ("version of the referee", referee(self) != referee(other)),
            ("set of provided files", self.provided_hash() != other.provided_hash()),
            ("seed", self.seed != other.seed),
            ("list of entrants", names(self) != names(other)),
            ("schedule", self.design != other.design),
            ("set of rules", self.cells != other.cells),
            ("rule on the notebook", self.forbid_notebook != other.forbid_notebook),
            ("set of limits", self.limits != other.limits),
        ];
        if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
            return Some(format!("another {what}"));
        }
        let mut pairs = self.entrants.iter().zip(&other.entrants);
        let (changed, _) = pairs
            .find(|(a, b)| (&a.hash, a.revision, a.edition) != (&b.hash, b.revision, b.edition))?;
        Some(format!("another version of {}", changed.name))
    }
}

pub fn read_plan(dir: &Path) -> Result<Plan> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }

    let path = dir.join(PLAN_FILE);
    if dir.join(LADDER_FILE).exists() {
        let dir = dir.display();
        return Err(bad_input!(
            "{dir} is a ladder; `dealer ladder play {dir} GAMES` goes on with it"
        ));
    }
    if !path.exists() && dir.join("round-1").is_dir() {
        let dir = dir.display();
        return Err(bad_input!(
            "{dir} is a sweep or a search; each folder in it, such as {dir}/round-1, is a run"
        ));
    }
    if !path.exists() {
        return Err(bad_input!("{} is not a run folder: it has no {PLAN_FILE}", dir.display()));
    }
    let text = files::read_text(&path, PLAN_LIMIT)?;
    let damaged = |error| bad_input!("{} is damaged: {error}", path.display());
    let Head { format } = serde_json::from_str(&text).map_err(damaged)?;
    if format != FORMAT {
        let path = path.display();
        return Err(bad_input!(
            "{path} has format {format}; this dealer reads {FORMAT}, so upgrade it"
        ));
    }
    let plan: Plan = serde_json::from_str(&text).map_err(damaged)?;
    if matches!(plan.design, Design::Ladder { .. }) {
        return Err(bad_input!("{} is damaged: only a ladder has this design", path.display()));
    }
    Ok(plan)
}

fn millis(limit: Option<u32>) -> Option<Duration> {
    limit.map(|limit| Duration::from_millis(limit.into()))
}

impl KeptReferee {
    /// Where in a run folder its copies are.
    pub const FOLDER: &str = "referee";
}

impl Limits {
    /// These limits for a machine that takes `factor` times as long.
    #[must_use]
    pub fn stretched(&self, factor: f64) -> Self {
        let stretch = |millis| Self::stretch(millis, factor);
        Self {
            timeout_ms: self.timeout_ms.map(stretch),
            startup_timeout_ms: self.startup_timeout_ms.map(stretch),
            game_time_ms: self.game_time_ms.map(stretch),
            increment_ms: stretch(self.increment_ms),
            build_timeout_ms: stretch(self.build_timeout_ms),
            ..self.clone()
        }
    }

    pub fn stretch(millis: u32, factor: f64) -> u32 {
        // Every integer that a bot is sent is below 2^31.
        ((f64::from(millis) * factor).round() as u32).min(i32::MAX as u32)
    }

    pub const DEFAULT_STRIKES: u32 = 10;

    pub fn timeout(&self) -> Option<Duration> {
        millis(self.timeout_ms)
    }

    pub fn startup_timeout(&self) -> Option<Duration> {
        millis(self.startup_timeout_ms)
    }

    pub fn game_time(&self) -> Option<Duration> {
        millis(self.game_time_ms)
    }

    pub fn build_timeout(&self) -> Duration {
        Duration::from_millis(self.build_timeout_ms.into())
    }
}

impl Shard {
    /// Batches of games are dealt to the shards in turn.
    pub fn has(self, batch: u32) -> bool {
        batch % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
