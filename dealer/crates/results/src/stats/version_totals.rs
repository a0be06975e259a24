//! The running totals that a ladder stores, so that its standings never read its games.
//!
//! They are stored as JSON. Ladders of any release must still open, so a new field needs a default.

use std::{collections::BTreeMap, time::Duration};

use dealer_games::fault::Kind;
use serde::{Deserialize, Serialize};

use super::{
    Repeats, Standings, Summary, Tally,
    cells::Field,
    left_out::LeftOut,
    points::Rivalry,
    rating::Estimate,
    standings::ReplyTimes,
    summary::{Meetings, VersionStanding},
    tiers,
};
use crate::{Cell, Record};

/// A version's totals are written whole, so they look for repeated games at only so many tables.
const MAX_TABLES: usize = 512;

/// The results of one version of a bot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VersionTotals {
    pub tally: Tally,
    pub faults: BTreeMap<Kind, u64>,
    pub forgiven: BTreeMap<Kind, u64>,
    /// Its games that are in no other total; see [`super::is_left_out`].
    pub left_out: u64,
    thinking: ReplyTimes,
    by_seat: Vec<Tally>,
    by_cell: Vec<Tally>,
    repeats: Repeats,
}

impl VersionTotals {
    /// How many games it has sat through, whether they count or not.
    pub fn games_played(&self) -> u64 {
        self.tally.games + self.left_out
    }

    pub fn has_finished_a_game(&self) -> bool {
        self.faults.values().sum::<u64>() < self.tally.games
    }

    /// How long its replies in one game take on average.
    pub fn time_per_game(&self) -> Duration {
        self.thinking.total().div_f64(self.tally.games.max(1) as f64)
    }

    pub fn add(&mut self, record: &Record, seat: usize) {
        let repeats = self.repeats.add_within(record, MAX_TABLES);
        self.tally.add(record, seat);
        self.tally.add_repeats(repeats);
        self.thinking.add(record, seat);
        if let Some(fault) = record.fault(seat) {
            *self.faults.entry(fault.fault.kind).or_default() += 1;
        }
        for fault in record.forgiven(seat) {
            *self.forgiven.entry(fault.fault.kind).or_default() += 1;
        }
        for (tallies, index) in [(&mut self.by_seat, seat), (&mut self.by_cell, record.cell)] {
            tallies.resize(tallies.len().max(index + 1), Tally::default());
            tallies[index].add(record, seat);
            tallies[index].add_repeats(repeats);
        }
    }
}

/// What all of a ladder's games add up to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LadderTotals {
    pub games: u64,
    /// One more than the highest cell that has been played.
    pub cells: usize,
    rounds: u64,
    rivalry: Rivalry,
    rivalry_by_cell: Vec<Rivalry>,
}

impl LadderTotals {
    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        self.cells = self.cells.max(record.cell + 1);
        self.rounds += u64::from(record.rounds);
        self.rivalry.add(record);
        Rivalry::add_by_cell(&mut self.rivalry_by_cell, record);
    }

    /// See [`Standings::is_ranked_by_points`].
    pub fn is_ranked_by_points(&self) -> bool {
        self.rivalry.is_absent()
    }

    /// A summary with `versions` as its entrants, and without their head-to-head results.
    pub fn summary(&self, cells: &[Cell], versions: &[(&VersionTotals, Estimate)]) -> Summary {
        let seats = cells.iter().map(Cell::side_count).max().unwrap_or(0);
        let padded = |tallies: &[Tally], length: usize| -> Vec<Tally> {
            (0..length).map(|index| tallies.get(index).copied().unwrap_or_default()).collect()
        };
        let totals = || versions.iter().map(|(totals, _)| *totals);
        let standings = Standings {
            games: self.games,
            rounds: self.rounds,
            tallies: totals().map(|it| it.tally).collect(),
            faults: totals().map(|it| it.faults.clone()).collect(),
            forgiven: totals().map(|it| it.forgiven.clone()).collect(),
            thinking: totals().map(|it| it.thinking.clone()).collect(),
            // Repeated games are counted for each version, and not for the whole ladder.
            repeats: 0,
            rivalry: self.rivalry,
            rivalry_by_cell: self.rivalry_by_cell.clone(),
        };
        let estimates: Vec<Estimate> =
            versions.iter().map(|(totals, it)| it.without_repeats(&totals.tally)).collect();
        let mut summary = Summary {
            ratings: (!self.is_ranked_by_points())
                .then(|| tiers::by_rating(&estimates, &standings.tallies)),
            by_cell: totals().map(|it| padded(&it.by_cell, cells.len())).collect(),
            by_seat: totals().map(|it| padded(&it.by_seat, seats)).collect(),
            has_uneven_opponents: true,
            ..Summary::of_totals(standings)
        };
        let field = Field {
            is_gauntlet: false,
            yardsticks: (0..versions.len()).collect(),
            lowest_points: Vec::new(),
        };
        summary.settle_points(cells, &field, &LeftOut::default());
        summary
    }
}

impl Summary {
    /// Adds entrants without games to a ladder's summary, until it has `entrants` of them.
    pub fn add_entrants_without_games(&mut self, entrants: usize, cells: &[Cell]) {
        let nothing = (&VersionTotals::default(), Estimate::default());
        let more = vec![nothing; entrants - self.by_cell.len()];
        let more = LadderTotals::default().summary(cells, &more);
        self.standings.tallies.extend(more.standings.tallies);
        self.standings.faults.extend(more.standings.faults);
        self.standings.forgiven.extend(more.standings.forgiven);
        self.standings.thinking.extend(more.standings.thinking);
        self.ratings.iter_mut().zip(more.ratings).for_each(|(own, more)| own.extend(more));
        self.versions.iter_mut().for_each(|all| all.resize(entrants, VersionStanding::default()));
        self.by_cell.extend(more.by_cell);
        self.by_seat.extend(more.by_seat);
    }
}

/// How each two versions have fared against each other, by the lower id and then the higher.
#[derive(Clone, Default)]
pub struct PairTotals(pub BTreeMap<(usize, usize), Meetings>);

impl PairTotals {
    pub fn add(&mut self, record: &Record) {
        let seated = || record.seats.iter().copied().zip(record.ranks.iter().copied());

        for (own, rank) in seated() {
            for (other, its_rank) in seated().filter(|&(other, _)| own < other) {
                self.0.entry((own, other)).or_default().add(rank, its_rank);
            }
        }
    }
}
