//! A staff bot's fault is no win, so a gauntlet leaves that game out of the candidate's results.

use std::collections::BTreeMap;

use super::{Summary, Tally};
use crate::{Record, schedule::sample_key};

/// Keeps each set of opponents at its full weight in a candidate's score. Otherwise a strong staff
/// bot that often fails would make the gauntlet easier.
pub struct LeftOut {
    /// How many of the entrants are a gauntlet's staff.
    staff: usize,
    /// By candidate and cell, and then by a hash of the opponents.
    groups: BTreeMap<(usize, usize), BTreeMap<u64, Group>>,
}

#[derive(Default)]
struct Group {
    counted: Tally,
    left_out: u64,
}

impl LeftOut {
    pub fn new(staff: usize) -> Self {
        Self { staff, groups: BTreeMap::new() }
    }

    /// Notes a game, and says whether it is left out. It then counts only for those who forfeited.
    pub fn add(&mut self, record: &Record) -> bool {
        let is_candidate = |&entrant: &usize| self.staff > 0 && entrant >= self.staff;
        let Some(seat) = record.seats.iter().position(is_candidate) else { return false };
        let is_left_out = !record.faults.is_empty() && record.fault(seat).is_none();
        let keys = record.seats.iter().map(|&entrant| sample_key(entrant as u32));
        let groups = self.groups.entry((record.seats[seat], record.cell)).or_default();
        let group = groups.entry(keys.fold(0, u64::wrapping_add)).or_default();
        match is_left_out {
            true => group.left_out += 1,
            false => group.counted.add(record, seat),
        }
        is_left_out
    }

    /// Corrects the scores. A candidate gets no result if no game against some opponents counts.
    pub fn settle(&self, summary: &mut Summary) {
        let mut unmeasured = Vec::new();
        for (&(candidate, cell), groups) in &self.groups {
            if groups.values().any(|group| group.counted.games == 0) {
                unmeasured.push(candidate);
            } else if groups.values().any(|group| group.left_out > 0) {
                let mean_by = |weight: fn(&Group) -> u64| {
                    let sum = groups.values().map(|it| it.counted.score() * weight(it) as f64);
                    sum.sum::<f64>() / groups.values().map(weight).sum::<u64>() as f64
                };
                let change =
                    mean_by(|it| it.counted.games + it.left_out) - mean_by(|it| it.counted.games);
                let in_cell = &mut summary.by_cell[candidate][cell];
                let change = change * in_cell.games as f64;
                in_cell.shift_scores(change);
                summary.standings.tallies[candidate].shift_scores(change);
            }
        }
        unmeasured.into_iter().for_each(|candidate| summary.withhold(candidate));
    }
}
