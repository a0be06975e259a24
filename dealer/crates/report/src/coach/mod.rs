//! Says what a bot missed in its games, and what that cost it.

mod cost;
mod game;
mod review;
mod sample;
mod strategy;
mod summary;
mod trace;

use std::collections::BTreeMap;

use dealer_common::{Monitor, Result, parallel};
use dealer_games::{Rules, SharedGame};
use dealer_results::{GameSink, Record, Results, RunConfig, replay::replay};
use sample::{Budget, Sample};
use strategy::{StudiedGame, Weakness};
use trace::Trace;

pub use review::{Finding, Proof, Review};

/// The budget for reviewing all entrants of a report, in estimated microseconds of one core.
const REPORT_WORK: u64 = 6_000_000;
/// The most games that are reviewed for each entrant of a report. More would barely change the
/// percentages.
const REPORT_GAMES: usize = 300;
/// The budget when only one entrant is reviewed.
const SINGLE_ENTRANT: Budget = Budget { games: 5_000, work: 2 * REPORT_WORK };
/// The budget for studying one entrant's strategy. It applies even with `--all`, since all these
/// games are in memory at once.
const STRATEGY: Budget = Budget { games: 1_000, work: REPORT_WORK };
/// Caps the rounds in a cost estimate: high enough to exceed any budget, too low to overflow.
const MAX_GAME_LENGTH: u32 = 1 << 20;

/// Chooses which games to review while a journal is read. The choice does not depend on the order
/// of the games.
pub struct Coach {
    game: SharedGame,
    /// The rules of each cell of the grid.
    rules: Vec<Rules>,
    /// For each entrant, the games that are checked for errors of logic.
    samples: Vec<Sample>,
    /// For each entrant, the games in which strategy is studied. That costs more, since it needs
    /// the probabilities that every seat could compute.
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

    /// A coach for one entrant. It reviews up to `games` games, or by default as many as fit in a
    /// few seconds.
    pub fn for_one(config: &RunConfig, entrant: usize, games: Option<usize>) -> Self {
        let mut coach = Self::with_budget(config, Budget { games: 0, work: 0 });
        let budget = games.map_or(SINGLE_ENTRANT, |games| Budget { games, work: u64::MAX });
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
        let (seats, rounds) =
            (record.seats.len() as u64, record.rounds.min(MAX_GAME_LENGTH).into());
        let (analysis, rules) = (self.game.analysis(), &self.rules[record.cell]);
        let cost = analysis.review_cost(rules, seats, rounds);
        let sheets = analysis.sheet_cost(rules, seats).map(|one| one.saturating_mul(rounds + 1));
        for (seat, &entrant) in first_seats(record) {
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
    pub fn review(self, results: &dyn Results, monitor: &Monitor) -> Result<Vec<Review>> {
        let config = results.config();
        if config.plan.referee.is_some() {
            let scope = "The coach knows only the built-in games.";
            let review = |sample| Review {
                scope: scope.into(),
                ..summary::sum_up(&[], sample, Strategy::default())
            };
            return Ok(self.samples.iter().map(review).collect());
        }
        let mut wanted: BTreeMap<u32, Wanted> = BTreeMap::new();
        for (entrant, (own, other)) in self.samples.iter().zip(&self.strategy_samples).enumerate() {
            own.numbers().for_each(|it| wanted.entry(it).or_default().notes.push(entrant));
            other.numbers().for_each(|it| wanted.entry(it).or_default().strategy.push(entrant));
        }
        let wanted: Vec<_> = wanted.into_iter().collect();
        let studied = parallel::map(&wanted, parallel::cores(), |(number, wanted)| {
            monitor.check_cancelled()?;
            Ok(study(config, results, *number, wanted).unwrap_or_default())
        })?;
        let mut by_entrant: Vec<(_, Vec<_>, Vec<_>)> =
            self.samples.iter().map(|sample| (sample, Vec::new(), Vec::new())).collect();
        for (entrant, notes, game) in studied.into_iter().flatten() {
            by_entrant[entrant].1.extend(notes);
            by_entrant[entrant].2.extend(game);
        }
        parallel::map(&by_entrant, parallel::cores(), |(sample, notes, games)| {
            monitor.check_cancelled()?;
            let strategy = Strategy {
                studied: games.len(),
                lost: games.iter().filter(|game| !game.won).count(),
                weaknesses: strategy::weaknesses(games),
            };
            Ok(summary::sum_up(notes, sample, strategy))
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

/// The entrants whose samples include one game.
#[derive(Default)]
struct Wanted {
    notes: Vec<usize>,
    strategy: Vec<usize>,
}

/// An entrant, with the results of studying one game for it.
type Studied = (usize, Option<game::Notes>, Option<StudiedGame>);

/// Replays and studies one game. Returns `None` if it cannot be replayed.
fn study(
    config: &RunConfig,
    results: &dyn Results,
    number: u32,
    wanted: &Wanted,
) -> Option<Vec<Studied>> {
    let record = results.game(number).ok()?;
    let replay = replay(config, &record, false).ok()?;
    let mut reviewed: Vec<usize> = first_seats(&record).map(|(seat, _)| seat).collect();
    reviewed.retain(|&seat| wanted.notes.contains(&record.seats[seat]));
    let with_chances = !wanted.strategy.is_empty();
    let trace = Trace::new(&*config.game, &record, &replay, &reviewed, with_chances)?;
    let of_seat = |(seat, &entrant)| {
        let notes = reviewed.contains(&seat).then(|| game::study(&trace, seat));
        let game = wanted.strategy.contains(&entrant).then(|| StudiedGame::new(&trace, seat));
        (entrant, notes, game.flatten())
    };
    Some(first_seats(&record).map(of_seat).collect())
}

/// Each entrant with the first of its seats. Only that seat of a side is studied, so that a game
/// counts once.
fn first_seats(record: &Record) -> impl Iterator<Item = (usize, &usize)> {
    record.seats.iter().enumerate().filter(|(seat, it)| !record.seats[..*seat].contains(it))
}

/// What studying one entrant's strategy found.
#[derive(Default)]
struct Strategy {
    studied: usize,
    lost: usize,
    weaknesses: Vec<Weakness>,
}
