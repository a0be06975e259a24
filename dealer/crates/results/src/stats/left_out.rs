//! A staff bot's fault is no win, so a run leaves that game out of the students' results.

use std::collections::BTreeMap;

use super::{Meetings, Place, Rankings, Summary, Tally, rating::places_of};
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

/// Lets a student's other games against the same staff, in the same cell, stand in for each game that
/// is left out. Otherwise a strong staff bot that often fails would make the run easier.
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
    /// The games in which no staff bot forfeited, by whether the student did.
    finished: Sample,
    forfeited: Sample,
    left_out: u64,
}

#[derive(Default)]
struct Sample {
    tally: Tally,
    /// By staff bot.
    meetings: BTreeMap<usize, Meetings>,
    /// The deals that ended in each way. Only a gauntlet keeps these.
    endings: BTreeMap<Vec<Place>, Vec<u64>>,
}

impl Group {
    /// The student did not forfeit the games that are left out, so the finished ones are most like them.
    fn substitute(&self) -> Option<&Sample> {
        [&self.finished, &self.forfeited].into_iter().find(|sample| sample.tally.games > 0)
    }
}

/// Each group that has left-out games, with their number and what stands in for them.
fn substitutes(groups: &BTreeMap<u64, Group>) -> impl Iterator<Item = (u64, &Sample)> {
    let lacking = groups.values().filter(|group| group.left_out > 0);
    lacking.filter_map(|group| Some((group.left_out, group.substitute()?)))
}

/// By how much the `mean` of `whole` changes once the substitutes are added to it.
fn change_in_mean(
    whole: &Tally,
    groups: &BTreeMap<u64, Group>,
    mean: impl Fn(Tally) -> Option<f64>,
) -> f64 {
    let Some(own) = mean(*whole) else { return 0.0 };
    let (mut games, mut change) = (whole.games, 0.0);
    for (left_out, sample) in substitutes(groups) {
        games += left_out;
        change += (mean(sample.tally).unwrap_or(own) - own) * left_out as f64;
    }
    change / games.max(1) as f64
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
        let seats = || record.seats.iter().copied().enumerate();
        let staff = || seats().filter(|&(_, entrant)| self.is_staff[entrant]);
        let has_staff_fault = staff().any(|(seat, _)| record.fault(seat).is_some());
        let key = staff().map(|(_, bot)| sample_key(bot as u32)).fold(0, u64::wrapping_add);
        for (seat, student) in seats().filter(|&(_, entrant)| !self.is_staff[entrant]) {
            let group =
                self.groups.entry((student, record.cell)).or_default().entry(key).or_default();
            let sample = match (has_staff_fault, record.fault(seat).is_some()) {
                (false, false) => &mut group.finished,
                (false, true) => &mut group.forfeited,
                // The student's own forfeit counts, but says nothing of the other games.
                (true, has_forfeited) => {
                    group.left_out += u64::from(!has_forfeited);
                    continue;
                }
            };
            sample.tally.add(record, seat);
            for (other, bot) in staff() {
                sample
                    .meetings
                    .entry(bot)
                    .or_default()
                    .add(record.ranks[seat], record.ranks[other]);
            }
            if self.is_gauntlet {
                sample.endings.entry(places_of(record)).or_default().push(record.deal);
            }
        }
        is_left_out(record, |entrant| self.is_staff[entrant])
    }

    /// Corrects each cell's score and win rate, and notes the substitutes for results head to head. In a
    /// gauntlet, a student gets no result if nothing can stand in for some games. In a league the games
    /// against the other opponents still measure them.
    pub fn settle_cells(&self, summary: &mut Summary) {
        let mut unmeasured = Vec::new();
        for (&(student, cell), groups) in &self.groups {
            if self.is_gauntlet
                && groups.values().any(|it| it.left_out > 0 && it.substitute().is_none())
            {
                unmeasured.push(student);
            }
            let tally = &mut summary.by_cell[student][cell];
            let [score, win_rate] = [Tally::score, Tally::win_rate]
                .map(|mean| change_in_mean(tally, groups, |it| Some(mean(&it))));
            tally.shift_means(score, win_rate);
            for (left_out, sample) in substitutes(groups) {
                for (&bot, met) in &sample.meetings {
                    let (games, ahead) = summary.substitutes.entry((student, bot)).or_default();
                    *games += left_out as f64;
                    *ahead += left_out as f64 * met.share().unwrap_or(0.0);
                }
            }
        }
        unmeasured.into_iter().for_each(|student| summary.withhold(student));
    }

    /// Corrects the mean points in one cell, once it is known what a forfeit counts as there.
    pub fn settle_points(&self, summary: &mut Summary, cell: usize, is_shared: bool) {
        for (student, by_cell) in summary.by_cell.iter_mut().enumerate() {
            let Some(groups) = self.groups.get(&(student, cell)) else { continue };
            let whole = by_cell[cell];
            let change =
                change_in_mean(&whole, groups, |it| it.settled_like(&whole, is_shared).points());
            by_cell[cell].points_shift = change;
            // In a grid, the cells' points are combined afterwards.
            if by_cell.len() == 1 {
                summary.standings.tallies[student].points_shift = change;
            }
        }
    }

    /// Makes each student's score and win rate the mean of their cells, in which each cell weighs as
    /// much as if none of its games had been left out.
    pub fn settle_totals(&self, summary: &mut Summary) {
        for (student, by_cell) in summary.by_cell.iter().enumerate() {
            let left_out = |cell: usize| -> u64 {
                let groups = self.groups.get(&(student, cell)).into_iter().flatten();
                groups.map(|(_, group)| group.left_out).sum()
            };
            let scored = by_cell.iter().enumerate().filter(|(_, it)| it.scored_games() > 0);
            let cells = Vec::from_iter(scored.map(|(cell, tally)| (tally, left_out(cell))));
            if cells.iter().all(|(_, left_out)| *left_out == 0) {
                continue;
            }
            let total = &mut summary.standings.tallies[student];
            let weights =
                || cells.iter().map(|(it, left_out)| (it, (it.scored_games() + left_out) as f64));
            let [score, win_rate] = [Tally::score, Tally::win_rate].map(|mean| {
                let sum: f64 = weights().map(|(tally, weight)| mean(tally) * weight).sum();
                sum / weights().map(|(_, weight)| weight).sum::<f64>() - mean(total)
            });
            total.shift_means(score, win_rate);
        }
    }

    /// Repeats a gauntlet's games in place of those that are left out. A repeat keeps its deal, so it is
    /// no further evidence. In a league everyone's games place the staff, so nothing needs repeating.
    pub fn settle_rankings(&self, rankings: &mut Rankings) {
        for (left_out, sample) in self.groups.values().flat_map(substitutes) {
            let endings = sample.endings.iter();
            let games =
                endings.flat_map(|(places, deals)| deals.iter().map(move |&it| (places, it)));
            // Taking evenly from the sorted games keeps the share of each ending.
            let (mut games, repeats) = (Vec::from_iter(games), left_out as usize);
            games.sort_unstable();
            let picks = (0..repeats).map(|repeat| (2 * repeat + 1) * games.len() / (2 * repeats));
            for &(places, deal) in picks.filter_map(|pick| games.get(pick)) {
                rankings.add(places.iter().copied(), deal);
            }
        }
    }
}
