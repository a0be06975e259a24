//! Two bots compared, on pairs of games with one deal.

use std::collections::{BTreeMap, BTreeSet};

use super::sequential::{SequentialTest, Verdict};
use crate::{Record, RunConfig};

/// Feeds pairs of games to the test in the schedule's order, since games that finish first are not
/// a fair sample. The bots compared are entrants 0 and 1.
pub struct Comparison {
    pub test: SequentialTest,
    /// How many games the test has taken.
    taken: u64,
    waiting: BTreeMap<u64, Record>,
    /// The pairs, from 0, of which a game could not be scored.
    spoiled: BTreeSet<u64>,
}

impl Comparison {
    pub fn new(margin: f64) -> Self {
        let (waiting, spoiled) = Default::default();
        Self { test: SequentialTest::new(margin), taken: 0, waiting, spoiled }
    }

    /// Leaves out the pair that has game `number`.
    pub fn skip(&mut self, number: u32) {
        self.spoiled.insert(u64::from(number.saturating_sub(1) / 2));
    }

    pub fn is_decided(&self) -> bool {
        self.test.verdict() != Verdict::Undecided
    }

    /// Calls `count` with each game that the test takes now. Games that were under way when the
    /// verdict came are recorded, but never count.
    pub fn offer(&mut self, config: &RunConfig, record: &Record, mut count: impl FnMut(&Record)) {
        if !self.is_decided() {
            self.waiting.insert(record.number.into(), record.clone());
        }
        while !self.is_decided() {
            let pair = [self.taken + 1, self.taken + 2];
            if self.spoiled.remove(&(self.taken / 2)) {
                self.waiting.retain(|number, _| *number > pair[1]);
                self.taken += 2;
                continue;
            }
            if !pair.iter().all(|number| self.waiting.contains_key(number)) {
                return;
            }
            let [Some(first), Some(second)] = pair.map(|number| self.waiting.remove(&number))
            else {
                return;
            };
            count(&first);
            count(&second);
            self.taken += 2;
            self.test.add(difference(&config.by_side(&first), &config.by_side(&second)));
        }
    }
}

/// By how much entrant 0 did better than entrant 1 on one deal, from -1 to 1.
fn difference(first: &Record, second: &Record) -> f64 {
    let seat = |game: &Record, bot| game.seats.iter().position(|&it| it == bot);
    let score = |game: &Record, bot| seat(game, bot).map_or(0.0, |seat| game.score(seat));
    if seat(first, 1).is_some() {
        return [first, second].map(|game| (score(game, 0) - score(game, 1)) / 2.0).iter().sum();
    }
    if first.points.is_empty() {
        return score(first, 0) - score(second, 1);
    }
    // The test needs bounded values, and points have no bounds. So it is told only who got more,
    // and a forfeit counts as less.
    let points = |game: &Record, bot| {
        let seat = seat(game, bot).filter(|&seat| game.fault(seat).is_none())?;
        game.points.get(seat).copied()
    };
    points(first, 0).partial_cmp(&points(second, 1)).map_or(0.0, |order| f64::from(order as i8))
}
