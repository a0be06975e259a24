//! Collects each variant's results in one round, and warns of faults.

use std::collections::{BTreeMap, BTreeSet};

use dealer_common::{Monitor, json::rounded};
use dealer_games::fault::{Fault, Kind};
use dealer_results::{
    Cell, GameSink, Plan, Record, RunConfig,
    stats::{Repeats, mean_interval},
    tuning::{Score, Variant},
};

use super::{race::mean, round::Round, template::Candidate};
use crate::runner::Observer;

/// Gives the lines that say how to repeat a fault, from the names of the round and the entrant, and
/// the number of the game.
pub type AgainLines<'a> = dyn Fn(&str, &str, u32, &Fault) -> String + Sync + 'a;

#[derive(Clone, Default)]
pub struct Results {
    /// In the order of the deals, whichever game ended first.
    pub scores: Vec<f64>,
    pub wins: u64,
    pub faults: Vec<Kind>,
    /// The games in which an opponent forfeited.
    pub gifts: u64,
    /// The games that only [repeat](Repeats) another.
    pub repeats: u64,
}

impl Results {
    pub fn add(&mut self, more: &Self) {
        self.scores.extend(&more.scores);
        self.faults.extend(&more.faults);
        self.wins += more.wins;
        self.gifts += more.gifts;
        self.repeats += more.repeats;
    }

    pub fn distinct_games(&self) -> u64 {
        self.scores.len() as u64 - self.repeats
    }

    /// The mean score, with an interval for a number of games that was fixed beforehand.
    pub fn estimate(&self) -> Score {
        let (score, distinct) = (mean(&self.scores), self.distinct_games());
        let squares = mean(&Vec::from_iter(self.scores.iter().map(|score| score * score)));
        let (low, high) = mean_interval(distinct, score, squares * distinct as f64);
        Score { score: rounded(score), score_low: rounded(low), score_high: rounded(high) }
    }

    pub fn sum(all: &[Self]) -> Self {
        let mut sum = Self::default();
        all.iter().for_each(|one| sum.add(one));
        sum
    }

    /// The row that shows these results.
    pub fn row(&self, Candidate { name, command }: Candidate, score: Score) -> Variant {
        let mut faults = BTreeMap::new();
        self.faults.iter().for_each(|kind| *faults.entry(kind.to_string()).or_default() += 1);
        let (games, wins) = (self.scores.len() as u64, self.wins);
        Variant { name, command, games, wins, faults, score, dropped_in_round: None, round: None }
    }
}

/// Shows each kind of fault once for each command, in whichever round it first happens.
pub struct FaultWarnings<'a> {
    monitor: &'a Monitor,
    again: &'a AgainLines<'a>,
    shown: BTreeSet<(String, Kind)>,
}

impl<'a> FaultWarnings<'a> {
    pub fn new(monitor: &'a Monitor, again: &'a AgainLines<'a>) -> Self {
        Self { monitor, again, shown: BTreeSet::new() }
    }
}

pub struct Collector<'a, 'w> {
    round: &'a Round,
    /// The settings of all the round's games.
    cell: Cell,
    /// How many of the entrants, from the first, are opponents.
    opponents: usize,
    /// For each variant, its scores by deal, and its other results.
    variants: Vec<(BTreeMap<u64, f64>, Results)>,
    repeats: Repeats,
    warnings: &'a mut FaultWarnings<'w>,
}

impl<'a, 'w> Collector<'a, 'w> {
    pub fn new(round: &'a Round, plan: &Plan, warnings: &'a mut FaultWarnings<'w>) -> Self {
        let (cell, opponents) = (plan.cells[0].clone(), plan.design.gauntlet_staff());
        let variants = vec![Default::default(); round.variants.len()];
        Self { round, cell, opponents, variants, repeats: Repeats::default(), warnings }
    }

    /// Each variant's results, or `None` unless they come to `total` games.
    pub fn finish(self, total: u32) -> Option<Vec<Results>> {
        let games: usize = self.variants.iter().map(|(scores, _)| scores.len()).sum();
        let in_order = |(scores, rest): (BTreeMap<_, _>, _)| Results {
            scores: scores.into_values().collect(),
            ..rest
        };
        (games == total as usize).then(|| self.variants.into_iter().map(in_order).collect())
    }
}

impl GameSink for Collector<'_, '_> {
    fn add(&mut self, record: &Record) {
        let (repeats, record) = (self.repeats.add(record), self.cell.by_side(record));
        for (seat, entrant) in record.seats.iter().enumerate() {
            let Some(variant) = entrant.checked_sub(self.opponents) else { continue };
            let (scores, results) = &mut self.variants[variant];
            scores.insert(record.deal, record.score(seat));
            results.wins += u64::from(record.winners.contains(&seat));
            results.gifts += u64::from(record.faults.iter().any(|it| it.seat != seat));
            results.repeats = results.repeats.saturating_add_signed(repeats);
            results.faults.extend(record.fault(seat).map(|it| it.fault.kind));
        }
    }

    fn clear(&mut self) {
        self.variants.fill(Default::default());
        self.repeats = Repeats::default();
    }
}

impl Observer for Collector<'_, '_> {
    fn played(&mut self, config: &RunConfig, record: &Record) {
        let FaultWarnings { monitor, again, shown } = self.warnings;
        for one in record.faults.iter().filter(|one| one.fault.kind != Kind::Benched) {
            let entrant = record.seats[one.seat];
            let bot = &config.plan.entrants[entrant].bot;
            // A search has hundreds of variants, so it counts them all as one.
            let family = self.round.searched.as_ref().filter(|_| entrant >= self.opponents);
            if shown.insert((family.unwrap_or(bot).clone(), one.fault.kind)) {
                let (number, round, fault) = (record.number, &self.round.name, &one.fault);
                let again = again(round, config.name(entrant), number, fault);
                monitor.warn(&format!("`{bot}` forfeits game {number} of {round}: {fault}{again}"));
            }
        }
    }
}
