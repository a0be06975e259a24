//! Tables at which a learner plays one action at a time, for the Python environments.
//!
//! The games are those of a run at one table, in which the learner is the first bot: the same seed
//! gives the same deals and seats, and the same loop plays the opponents.

mod opponents;
mod table;

use dealer_common::{Result, bad_input};
use dealer_process::Runtime;
use dealer_results::{
    Entrant, Plan, RunConfig,
    schedule::{Design, MAX_GAMES},
};
use opponents::Opponents;
pub use table::Table;

use crate::{
    bots::BotContext,
    options::{GameOptions, LimitOptions},
    runner::People,
};

const DEFAULT_SEATS: usize = 2;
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
    /// The fewest points that any seat has had, which is what a forfeit counts as.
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
        let game = settings.game.clone().unwrap_or_else(dealer_games::default_game);
        let usual =
            game.seats().map_or(DEFAULT_SEATS, |it| DEFAULT_SEATS.clamp(*it.start(), *it.end()));
        let seats = seats.or(settings.seats_of_sides(&*game)).unwrap_or(usual);
        let cell = settings.cell(&*game, seats, &settings.rules_for(&*game)?)?;
        let limits = LimitOptions::default().limits(false, runtime.monitor())?;
        let context = BotContext::new(runtime, limits.clone(), &[])?;
        let opponents = against
            .map(|specs| Opponents::new(&specs, &people, &game, &cell, &context))
            .transpose()?;

        let design = Design::OneTable { games: MAX_GAMES, fixed_seats: false };
        let (seed, entrants) =
            (settings.seed_or_random()?, vec![Entrant::default(); cell.side_count()]);
        let plan =
            Plan::new(runtime.workdir(), game.name(), seed, design, vec![cell], limits, entrants);
        let (config, runtime) = (RunConfig::new(plan, game)?, runtime.clone());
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
            (self.room.latest, self.room.fewest_points) = (0, f64::MAX);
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
