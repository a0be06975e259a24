//! Totals for each entrant. They are kept in whole numbers, so the order of games cannot matter.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use dealer_common::text::list;
use dealer_games::fault::Kind;
use serde::{Deserialize, Serialize};

use super::{
    interval::mean_interval,
    points::{Points, Rivalry},
};
use crate::Record;

const SCORE_UNIT: f64 = (1u64 << 30) as f64;

/// Results over some set of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    score_units: u64,
    /// The sum of the squared scores.
    square_units: u64,
    points: Points,
}

impl Tally {
    pub fn add(&mut self, record: &Record, seat: usize) {
        self.games += 1;
        self.wins += u64::from(record.winners.contains(&seat));
        let score = record.score(seat);
        self.score_units += (score * SCORE_UNIT).round() as u64;
        self.square_units += (score * score * SCORE_UNIT).round() as u64;
        if let Some(&points) = record.points.get(seat) {
            self.points.add(points);
        }
    }

    /// The mean points, in a game that has them.
    pub fn points(&self) -> Option<f64> {
        self.points.mean()
    }

    /// Half the width of the 95% interval for [`Self::points`].
    pub fn points_margin(&self) -> Option<f64> {
        self.points.margin()
    }

    /// The mean score, to six decimals.
    pub fn score(&self) -> f64 {
        (self.score_units as f64 / SCORE_UNIT / self.games.max(1) as f64 * 1e6).round() / 1e6
    }

    /// The variance of [`Self::score`]. One game of the widest spread is added, so that a few games
    /// with the same score do not pass for certainty.
    pub fn score_variance(&self) -> f64 {
        let games = self.games.max(1) as f64;
        let spread = self.square_units as f64 / SCORE_UNIT - games * self.score().powi(2);
        (spread.max(0.0) + 0.25) / (games * games)
    }

    /// By how many standard errors its score is above that of `other`.
    pub fn lead_over(&self, other: &Self) -> f64 {
        (self.score() - other.score()) / (self.score_variance() + other.score_variance()).sqrt()
    }

    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    /// Wilson's 95% score interval for the win rate, which holds near 0 and 1 too.
    pub fn win_interval(&self) -> (f64, f64) {
        mean_interval(self.games, self.win_rate(), self.wins as f64)
    }

    /// The 95% interval for [`Self::score`].
    pub fn score_interval(&self) -> (f64, f64) {
        mean_interval(self.games, self.score(), self.square_units as f64 / SCORE_UNIT)
    }
}

/// How long one entrant's replies took.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReplyTimes {
    pub requests: u64,
    total: u64,
    slowest: u32,
    /// A histogram of each game's median reply time, rounded down to its six leading bits and
    /// weighted by the game's number of replies.
    medians: BTreeMap<u32, u64>,
}

impl ReplyTimes {
    pub(super) fn add(&mut self, record: &Record, seat: usize) {
        let timing = record.timing(seat);
        self.requests += u64::from(timing.requests);
        self.total += u64::from(timing.total);
        self.slowest = self.slowest.max(timing.slowest);
        let dropped = (32 - timing.median.leading_zeros()).saturating_sub(6);
        *self.medians.entry(timing.median >> dropped << dropped).or_default() +=
            u64::from(timing.requests);
    }

    pub fn total(&self) -> Duration {
        Duration::from_micros(self.total)
    }

    pub fn slowest(&self) -> Duration {
        Duration::from_micros(self.slowest.into())
    }

    /// The median of each game's median reply, with games weighted by their replies.
    pub fn median(&self) -> Duration {
        let mut so_far = 0;
        let middle = self.medians.iter().find(|(_, replies)| {
            so_far += *replies;
            so_far * 2 >= self.requests
        });
        Duration::from_micros(middle.map_or(0, |(&micros, _)| micros.into()))
    }
}

/// Counts of faults in words, such as "2 timeout, 1 crash".
pub fn describe_faults(faults: &BTreeMap<Kind, u64>) -> String {
    list(faults.iter().map(|(kind, times)| format!("{times} {kind}")))
}

/// Each list is by entrant.
#[derive(Clone, Debug)]
pub struct Standings {
    pub games: u64,
    pub rounds: u64,
    pub tallies: Vec<Tally>,
    pub faults: Vec<BTreeMap<Kind, u64>>,
    pub thinking: Vec<ReplyTimes>,
    pub(super) rivalry: Rivalry,
}

impl Standings {
    pub fn new(entrants: usize) -> Self {
        Self {
            games: 0,
            rounds: 0,
            tallies: vec![Tally::default(); entrants],
            faults: vec![BTreeMap::new(); entrants],
            thinking: vec![ReplyTimes::default(); entrants],
            rivalry: Rivalry::default(),
        }
    }

    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        self.rounds += u64::from(record.rounds);
        self.rivalry.add(record);
        for (seat, &entrant) in record.seats.iter().enumerate() {
            self.tallies[entrant].add(record, seat);
            self.thinking[entrant].add(record, seat);
        }
        for fault in &record.faults {
            *self.faults[record.seats[fault.seat]].entry(fault.fault.kind).or_default() += 1;
        }
    }

    pub fn has_points(&self) -> bool {
        self.tallies.iter().any(|tally| tally.points().is_some())
    }

    /// In one-seat and cooperative games nobody beats anybody, so only the mean points tell bots apart.
    pub fn is_ranked_by_points(&self) -> bool {
        self.rivalry.is_absent()
    }

    /// The entrants, most wins first, then by score, then as given. Where
    /// [`Self::is_ranked_by_points`], the mean points come before all that.
    pub fn by_wins(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.tallies.len()).collect();
        let merit = |index: usize| (self.tallies[index].wins, self.tallies[index].score_units);
        order.sort_by_key(|&index| Reverse(merit(index)));
        if self.is_ranked_by_points() {
            let points = |index: usize| self.tallies[index].points().unwrap_or(f64::NEG_INFINITY);
            order.sort_by(|&a, &b| points(b).total_cmp(&points(a)));
        }
        order
    }

    pub fn mean_rounds(&self) -> f64 {
        self.rounds as f64 / self.games.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_have_their_known_values() {
        for (wins, games, expected) in
            [(50, 100, (0.4038, 0.5962)), (0, 20, (0.0, 0.1611)), (0, 0, (0.0, 1.0))]
        {
            let (low, high) = Tally { games, wins, ..Tally::default() }.win_interval();
            assert!(
                (low - expected.0).abs() < 1e-4 && (high - expected.1).abs() < 1e-4,
                "{low} {high}"
            );
        }
    }
}
