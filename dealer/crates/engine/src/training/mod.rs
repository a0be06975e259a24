//! Tables at which a learner plays one action at a time, for the Python environments.
//!
//! The games are those of a run at one table, in which the learner is the first bot: the same seed
//! gives the same deals and seats, and the same loop plays the opponents.

mod exploit;
mod opponents;
mod setup;
mod table;

use dealer_common::{Monitor, Result, bad_input};
use dealer_games::fault::Fault;
use dealer_process::Runtime;
use dealer_results::{Plan, RunConfig};
pub use exploit::Exploit;
use opponents::Opponents;
use setup::{Setup, set_up};
pub use table::Table;

use crate::{options::GameOptions, runner::People};

const MAX_TABLES: usize = 1 << 16;

pub struct Options {
    pub game: GameOptions,
    /// How many tables there are.
    pub count: usize,
    pub seats: Option<usize>,
    /// The BOTs from which the opponents are drawn. With `None`, the learner has every seat.
    pub against: Option<Vec<String>>,
    /// Makes the players of the opponents that are given as `NAME=human`.
    pub people: People,
    pub notebook: bool,
    /// Whether the learner's requests are also kept as JSON.
    pub keeps_requests: bool,
}

pub struct Tables {
    tables: Vec<Table>,
    room: Room,
    pub observation_size: usize,
    pub actions: usize,
}

/// What all the tables share.
struct Room {
    config: RunConfig,
    opponents: Option<Opponents>,
    runtime: Runtime,
    notebook: bool,
    keeps_requests: bool,
    /// The number of the latest game that has begun.
    latest: u32,
    /// The fewest points that any seat has had, which is what a forfeit counts as. It outlasts a new
    /// seed, so that a forfeit never earns more than any game that the learner has played out.
    fewest_points: f64,
}

impl Tables {
    /// Begins a game at each table, to learn the sizes of the arrays.
    pub fn new(runtime: &Runtime, options: Options) -> Result<Self> {
        let Options { game: settings, count, seats, against, people, notebook, keeps_requests } =
            options;
        if !(1..=MAX_TABLES).contains(&count) {
            return Err(bad_input!("there can be 1 to {MAX_TABLES} tables"));
        }
        let Setup { config, context } = set_up(runtime, &settings, seats)?;
        let opponents = against
            .map(|specs| Opponents::new(&specs, Some(&people), &config, &context))
            .transpose()?;
        let (seats, runtime) = (config.plan.cells[0].seats, runtime.clone());
        let mut room = Room {
            config,
            opponents,
            runtime,
            notebook,
            keeps_requests,
            latest: 0,
            fewest_points: f64::MAX,
        };
        let mut tables: Vec<Table> = (0..count).map(|_| Table::new(seats)).collect();
        let first = &mut tables[0];
        first.begin(&mut room)?;
        let sizes = first.arrays(first.seat).map(|it| (it.observation_size(), it.mask().len()));
        let (observation_size, actions) = sizes.unwrap_or_default();
        room.latest = 0;
        Ok(Self { tables, room, observation_size, actions })
    }

    pub fn seats(&self) -> usize {
        self.room.config.plan.cells[0].seats
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Begins a new game at every table. With a seed, the games count from 1 again.
    pub fn reset(&mut self, seed: Option<String>) -> Result<()> {
        if let Some(seed) = seed {
            let RunConfig { plan, game, .. } = &self.room.config;
            self.room.config = RunConfig::new(Plan { seed, ..plan.clone() }, game.clone())?;
            self.room.latest = 0;
        }
        (0..self.tables.len()).try_for_each(|place| {
            self.tables[place].begin(&mut self.room)?;
            self.check_size(place)
        })
    }

    /// Takes an action, and plays on until the learner is asked again or the game is over. At a
    /// table whose game is over, it begins the next one instead.
    pub fn step(&mut self, place: usize, action: i64) -> Result<()> {
        self.tables[place].step(action, &mut self.room)?;
        self.check_size(place)
    }

    /// A policy could make no sense of an observation whose entries had moved.
    fn check_size(&self, place: usize) -> Result<()> {
        let table = &self.tables[place];
        match table.arrays(table.seat).map_or(0, |it| it.observation_size()) {
            size if size == self.observation_size || !table.rewards.is_empty() => Ok(()),
            size => Err(bad_input!(
                "the referee has sent an `observation` of {size} numbers, after one of {}",
                self.observation_size
            )),
        }
    }
}

/// Warns of the first fault of `who`. Otherwise a game that a fault decided would pass for any other.
pub fn warn_of_fault(who: &str, fault: &Fault, monitor: &Monitor) {
    monitor.warn_once(format!("fault of {who}"), &format!("{who} has a fault ({fault})"));
}
