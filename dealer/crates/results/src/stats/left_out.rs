//! A staff bot's fault is no win, so a run leaves that game out of the students' results.

use std::collections::BTreeMap;

use super::{Summary, Tally};
use crate::{Plan, Record, schedule::Design, schedule::sample_key};

/// Says of each entrant whether it is a staff bot against which students are measured. The list is
/// empty if the run has no such bots.
pub fn measuring_staff(plan: &Plan) -> Vec<bool> {
    let is_staff: Vec<bool> = match plan.design {
        Design::Gauntlet { staff, .. } => (0..plan.entrants.len()).map(|it| it < staff).collect(),
        Design::League { .. } => plan.entrants.iter().map(|it| !it.submitted).collect(),
        _ => Vec::new(),
    };
    if is_staff.contains(&true) && is_staff.contains(&false) { is_staff } else { Vec::new() }
}

/// Whether a staff bot forfeited the game and some student's bot did not. The game then counts only
/// for those who forfeited.
pub fn is_left_out(record: &Record, is_staff: impl Fn(usize) -> bool) -> bool {
    let is_spared = |(seat, &bot): (usize, &usize)| !is_staff(bot) && record.fault(seat).is_none();
    record.faults.iter().any(|it| record.seats.get(it.seat).is_some_and(|&bot| is_staff(bot)))
        && record.seats.iter().enumerate().any(is_spared)
}

/// Keeps each set of staff opponents at its full weight in a student's results. Otherwise a strong
/// staff bot that often fails would make the run easier.
#[derive(Default)]
pub struct LeftOut {
    /// See [`measuring_staff`].
    is_staff: Vec<bool>,
    is_gauntlet: bool,
    /// By student and cell, and then by a hash of the staff bots at the table.
    groups: BTreeMap<(usize, usize), BTreeMap<u64, Group>>,
}

#[derive(Default)]
struct Group {
    counted: Tally,
    left_out: u64,
}

/// The same number for the same staff bots, in any order.
pub fn key_of_staff(staff: impl Iterator<Item = usize>) -> u64 {
    staff.map(|entrant| sample_key(entrant as u32)).fold(0, u64::wrapping_add)
}

/// By how much a mean over these groups changes once each has the weight of all its games.
fn change_in_mean(groups: &BTreeMap<u64, Group>, mean: impl Fn(Tally) -> Option<f64>) -> f64 {
    let measured = groups.values().filter(|group| group.counted.games > 0);
    let means = Vec::from_iter(measured.filter_map(|group| Some((group, mean(group.counted)?))));
    if means.iter().all(|(group, _)| group.left_out == 0) {
        return 0.0;
    }
    let mean_by = |weight: fn(&Group) -> u64| {
        let sum: f64 = means.iter().map(|(group, mean)| mean * weight(group) as f64).sum();
        sum / means.iter().map(|(group, _)| weight(group)).sum::<u64>() as f64
    };
    mean_by(|it| it.counted.games + it.left_out) - mean_by(|it| it.counted.games)
}

impl LeftOut {
    pub fn new(plan: &Plan) -> Self {
        let is_gauntlet = plan.design.gauntlet_staff() > 0;
        Self { is_staff: measuring_staff(plan), is_gauntlet, groups: BTreeMap::new() }
    }

    /// Notes a game, and says whether it [is left out](is_left_out).
    pub fn add(&mut self, record: &Record) -> bool {
        if self.is_staff.is_empty() {
            return false;
        }
        let is_left_out = is_left_out(record, |entrant| self.is_staff[entrant]);
        let key = key_of_staff(record.seats.iter().copied().filter(|&it| self.is_staff[it]));
        for (seat, &student) in record.seats.iter().enumerate().filter(|it| !self.is_staff[*it.1]) {
            let group =
                self.groups.entry((student, record.cell)).or_default().entry(key).or_default();
            if is_left_out && record.fault(seat).is_none() {
                group.left_out += 1;
            } else {
                group.counted.add(record, seat);
            }
        }
        is_left_out
    }

    /// Corrects the scores and win rates. In a gauntlet, a student gets no result if no game against some
    /// opponents counts. In a league the games against the other opponents still measure them.
    pub fn settle(&self, summary: &mut Summary) {
        let mut unmeasured = Vec::new();
        for (&(student, cell), groups) in &self.groups {
            if self.is_gauntlet && groups.values().any(|group| group.counted.games == 0) {
                unmeasured.push(student);
                continue;
            }
            let in_cell = &mut summary.by_cell[student][cell];
            let [scores, wins] = [Tally::score, Tally::win_rate]
                .map(|mean| change_in_mean(groups, |it| Some(mean(&it))) * in_cell.games as f64);
            for tally in [in_cell, &mut summary.standings.tallies[student]] {
                tally.shift_scores(scores);
                tally.wins_shift += wins;
            }
        }
        unmeasured.into_iter().for_each(|student| summary.withhold(student));
    }

    /// Corrects the mean points in one cell, once it is known what a forfeit counts as there.
    pub fn settle_points(&self, summary: &mut Summary, cell: usize, is_shared: bool) {
        for (student, by_cell) in summary.by_cell.iter_mut().enumerate() {
            let Some(groups) = self.groups.get(&(student, cell)) else { continue };
            let whole = by_cell[cell];
            let change = change_in_mean(groups, |it| it.settled_like(&whole, is_shared).points());
            by_cell[cell].points_shift = change;
            // In a grid, the cells' points are combined afterwards.
            if by_cell.len() == 1 {
                summary.standings.tallies[student].points_shift = change;
            }
        }
    }

    /// By student and [set of staff](key_of_staff): how many games are left out for each that counts.
    /// It has only those with games of both kinds.
    pub fn shares(&self) -> BTreeMap<(usize, u64), f64> {
        let mut games = BTreeMap::<_, (u64, u64)>::new();
        for (&(student, _), groups) in &self.groups {
            for (&key, group) in groups {
                let (counted, left_out) = games.entry((student, key)).or_default();
                *counted += group.counted.games;
                *left_out += group.left_out;
            }
        }
        games.retain(|_, (counted, left_out)| *counted > 0 && *left_out > 0);
        let share = |(group, (counted, left_out))| (group, left_out as f64 / counted as f64);
        games.into_iter().map(share).collect()
    }
}
