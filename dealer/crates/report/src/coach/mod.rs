//! Says what a bot missed in its games, and what that cost it.

mod cost;
mod game;
mod review;
mod sample;
mod strategy;
mod summary;

use std::collections::BTreeMap;

use dealer_common::{Monitor, Result, parallel};
use dealer_games::{Rules, SharedGame};
use dealer_results::{GameSink, Journal, Record, RunConfig, replay::replay};
use sample::{Budget, Sample};
use strategy::{StudiedGame, Weakness};

pub use review::{Finding, Proof, Review};

/// The budget for reviewing all entrants of a report, in estimated microseconds of one core.
const REPORT_WORK: u64 = 6_000_000;
/// The most games reviewed for each entrant of a report. More would barely change the percentages.
const REPORT_GAMES: usize = 300;
/// The budget when only one entrant is reviewed.
const ALONE: Budget = Budget { games: 5_000, work: 2 * REPORT_WORK };
/// The most games, and the most work, for studying one entrant's strategy. All these games are in
/// memory at once, so even `--all` keeps to it.
const STRATEGY: Budget = Budget { games: 1_000, work: REPORT_WORK };
/// Caps the rounds in a cost estimate: high enough to exceed any budget, too low to overflow.
const LONGEST_GAME: u32 = 1 << 20;

/// Chooses which games to review while a journal is read. Their order does not matter.
pub struct Coach {
    game: SharedGame,
    /// By cell.
    rules: Vec<Rules>,
    /// By entrant.
    samples: Vec<Sample>,
    /// By entrant: the games in which strategy is studied, which takes every seat's chances.
    strategy_samples: Vec<Sample>,
}

impl Coach {
    /// A coach for a report, in which all entrants share a few seconds of work equally.
    pub fn new(config: &RunConfig) -> Self {
        let work = REPORT_WORK / config.plan.listed().max(1) as u64;
        let mut coach = Self::with_budget(config, Budget { games: REPORT_GAMES, work });
        for samples in [&mut coach.samples, &mut coach.strategy_samples] {
            samples[config.plan.listed()..].fill(Sample::new(Budget { games: 0, work: 0 }));
        }
        coach
    }

    /// A coach for one entrant. It reviews up to `games` games, or by default as many as are quick.
    pub fn for_one(config: &RunConfig, entrant: usize, games: Option<usize>) -> Self {
        let mut coach = Self::with_budget(config, Budget { games: 0, work: 0 });
        let budget = games.map_or(ALONE, |games| Budget { games, work: u64::MAX });
        coach.samples[entrant] = Sample::new(budget);
        coach.strategy_samples[entrant] = Sample::new(budget.within(STRATEGY));
        coach
    }

    fn with_budget(config: &RunConfig, budget: Budget) -> Self {
        Self {
            game: config.game.clone(),
            rules: config.plan.cells.iter().map(|cell| cell.rules.clone()).collect(),
            samples: vec![Sample::new(budget); config.plan.entrants.len()],
            strategy_samples: vec![
                Sample::new(budget.within(STRATEGY));
                config.plan.entrants.len()
            ],
        }
    }

    fn offer(&mut self, record: &Record) {
        let (seats, rounds) = (record.seats.len() as u64, record.rounds.min(LONGEST_GAME).into());
        let (analysis, rules) = (self.game.analysis(), &self.rules[record.cell]);
        let cost = analysis.review_cost(rules, seats, rounds);
        let sheets = analysis.sheet_cost(rules, seats).map(|one| one.saturating_mul(rounds + 1));
        for (seat, &entrant) in record.seats.iter().enumerate() {
            if record.fault(seat).is_none_or(|fault| fault.round > 0) {
                self.samples[entrant].offer(record.number, cost);
                if let Some(sheets) = sheets {
                    self.strategy_samples[entrant]
                        .offer(record.number, sheets.saturating_add(cost));
                }
            }
        }
    }

    /// A review for each entrant.
    pub fn review(
        self,
        config: &RunConfig,
        journal: &Journal,
        monitor: &Monitor,
    ) -> Result<Vec<Review>> {
        if config.plan.referee.is_some() {
            let scope = "The coach knows only the built-in games.";
            let review = |sample| Review {
                scope: scope.into(),
                ..summary::sum_up(&[], sample, Strategy::default())
            };
            return Ok(self.samples.iter().map(review).collect());
        }
        let mut wanted: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (entrant, sample) in self.samples.iter().enumerate() {
            sample.numbers().for_each(|number| wanted.entry(number).or_default().push(entrant));
        }
        let wanted: Vec<_> = wanted.into_iter().collect();
        let studied = parallel::map(&wanted, parallel::cores(), |(number, entrants)| {
            monitor.check_cancelled()?;
            Ok(study(config, journal, *number, entrants).unwrap_or_default())
        })?;
        let mut notes: Vec<Vec<_>> = self.samples.iter().map(|_| Vec::new()).collect();
        studied.into_iter().flatten().for_each(|(entrant, one)| notes[entrant].push(one));
        let entrants: Vec<usize> = (0..self.samples.len()).collect();
        parallel::map(&entrants, parallel::cores(), |&entrant| {
            let sample = &self.strategy_samples[entrant];
            let strategy = study_strategy(config, journal, entrant, sample, monitor)?;
            Ok(summary::sum_up(&notes[entrant], &self.samples[entrant], strategy))
        })
    }
}

impl GameSink for Coach {
    fn add(&mut self, record: &Record) {
        self.offer(record);
    }

    fn clear(&mut self) {
        self.samples.iter_mut().chain(&mut self.strategy_samples).for_each(Sample::clear);
    }
}

/// What each of `entrants` missed in one game; `None` if it cannot be replayed.
fn study(
    config: &RunConfig,
    journal: &Journal,
    number: u32,
    entrants: &[usize],
) -> Option<Vec<(usize, game::Notes)>> {
    let record = journal.get(number).ok()?;
    let replay = replay(config, &record, false).ok()?;
    let seats = record.seats.iter().enumerate().filter(|(_, entrant)| entrants.contains(entrant));
    let notes =
        |(seat, &entrant)| Some((entrant, game::study(&*config.game, &record, &replay, seat)?));
    seats.map(notes).collect()
}

/// What studying one entrant's strategy found.
#[derive(Default)]
struct Strategy {
    studied: usize,
    lost: usize,
    weaknesses: Vec<Weakness>,
}

fn study_strategy(
    config: &RunConfig,
    journal: &Journal,
    entrant: usize,
    sample: &Sample,
    monitor: &Monitor,
) -> Result<Strategy> {
    let study = |number| {
        let record = journal.get(number).ok()?;
        let seat = record.seats.iter().position(|&seated| seated == entrant)?;
        StudiedGame::new(&*config.game, &record, &replay(config, &record, false).ok()?, seat)
    };
    let mut games = Vec::new();
    for number in sample.numbers() {
        monitor.check_cancelled()?;
        games.extend(study(number));
    }
    games.sort_by_key(|game| game.number);
    Ok(Strategy {
        studied: games.len(),
        lost: games.iter().filter(|game| !game.won).count(),
        weaknesses: strategy::weaknesses(&games),
    })
}
