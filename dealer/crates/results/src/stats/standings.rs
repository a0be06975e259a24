//! Totals for each entrant. They are kept in whole numbers, so the order of games cannot matter.

use std::{collections::BTreeMap, time::Duration};

use dealer_common::text::list;
use dealer_games::fault::Kind;
use serde::{Deserialize, Serialize};

use super::{Tally, points::Rivalry};
use crate::Record;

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

/// Counts of faults by the names of their kinds.
pub fn by_name(faults: &BTreeMap<Kind, u64>) -> BTreeMap<String, u64> {
    faults.iter().map(|(kind, times)| (kind.to_string(), *times)).collect()
}

/// Each list is by entrant.
#[derive(Clone, Debug)]
pub struct Standings {
    pub games: u64,
    pub rounds: u64,
    pub tallies: Vec<Tally>,
    /// The faults that forfeited a game.
    pub faults: Vec<BTreeMap<Kind, u64>>,
    /// The faults after which a default move was played, and the game went on.
    pub forgiven: Vec<BTreeMap<Kind, u64>>,
    pub thinking: Vec<ReplyTimes>,
    /// How many of the games are [copies of another](super::Repeats).
    pub(super) repeats: u64,
    pub(super) rivalry: Rivalry,
    pub(super) rivalry_by_cell: Vec<Rivalry>,
}

impl Standings {
    pub fn new(entrants: usize) -> Self {
        Self {
            games: 0,
            rounds: 0,
            tallies: vec![Tally::default(); entrants],
            faults: vec![BTreeMap::new(); entrants],
            forgiven: vec![BTreeMap::new(); entrants],
            thinking: vec![ReplyTimes::default(); entrants],
            repeats: 0,
            rivalry: Rivalry::default(),
            rivalry_by_cell: Vec::new(),
        }
    }

    /// Counts a game as played. The [`Scorer`](super::Scorer) decides whose tallies it is added to.
    pub(super) fn add(&mut self, record: &Record) {
        self.add_without_results(record);
        self.rivalry.add(record);
        Rivalry::add_by_cell(&mut self.rivalry_by_cell, record);
        for (seat, &entrant) in record.seats.iter().enumerate() {
            self.thinking[entrant].add(record, seat);
        }
        for fault in &record.faults {
            *self.faults[record.seats[fault.seat]].entry(fault.fault.kind).or_default() += 1;
        }
        for fault in &record.forgiven {
            *self.forgiven[record.seats[fault.seat]].entry(fault.fault.kind).or_default() += 1;
        }
    }

    /// Counts a game as played, and for nobody.
    pub(super) fn add_without_results(&mut self, record: &Record) {
        self.games += 1;
        self.rounds += u64::from(record.rounds);
    }

    /// How many of the games are not copies of another.
    pub fn distinct_games(&self) -> u64 {
        self.games.saturating_sub(self.repeats)
    }

    /// Whether some game with points was played to its end by every seat. Until then, nothing shows
    /// what a forfeit should count as.
    pub fn has_whole_game(&self) -> bool {
        self.rivalry.has_whole_game()
    }

    /// Whether some game has shown that one side can get more points than another.
    pub fn has_rivals(&self) -> bool {
        self.rivalry.is_proven
    }

    pub fn forfeits(&self, entrant: usize) -> u64 {
        self.faults[entrant].values().sum()
    }

    pub fn has_forgiven_faults(&self) -> bool {
        self.forgiven.iter().any(|kinds| !kinds.is_empty())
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
        order.sort_by(|&a, &b| {
            let (a, b) = (&self.tallies[a], &self.tallies[b]);
            b.wins.cmp(&a.wins).then(b.score().total_cmp(&a.score()))
        });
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
