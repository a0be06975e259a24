//! Stops spending time on a bot that keeps failing.

use std::{collections::BTreeMap, sync::Mutex};

use dealer_common::lock;
use dealer_games::fault::Kind;
use dealer_results::{
    Plan, Record,
    schedule::{Design, ScheduledGame},
};

/// One entrant's counts of faults in one cell.
#[derive(Clone, Default)]
pub struct FaultCounts {
    games: u64,
    timeouts: u64,
    timeouts_in_a_row: u32,
    faults_in_a_row: u32,
    benched: bool,
}

impl FaultCounts {
    /// Counts a game. If that benches the bot, returns the reason.
    pub fn add(&mut self, fault: Option<Kind>) -> Option<&'static str> {
        let timed_out = fault == Some(Kind::Timeout);
        self.games += 1;
        self.timeouts += u64::from(timed_out);
        self.timeouts_in_a_row = if timed_out { self.timeouts_in_a_row + 1 } else { 0 };
        self.faults_in_a_row = if fault.is_some() { self.faults_in_a_row + 1 } else { 0 };
        if self.timeouts_in_a_row >= 5 {
            Some("it timed out in 5 games in a row")
        } else if self.timeouts >= 20 && self.timeouts * 5 > self.games {
            Some("it timed out 20 times, and in over a fifth of its games")
        } else {
            (self.faults_in_a_row >= 50).then_some("it faulted in 50 games in a row")
        }
    }
}

pub struct Bench {
    entrants: usize,
    /// How many of the entrants are a gauntlet's staff.
    staff: usize,
    /// `None` if benching is turned off.
    counts: Option<Mutex<Counts>>,
}

struct Counts {
    /// By cell, then entrant.
    of_entrants: Vec<FaultCounts>,
    /// By cell, candidate and staff bot, since one candidate's games must not affect another's.
    of_staff: BTreeMap<[usize; 3], FaultCounts>,
}

/// An entrant that has just been benched.
pub struct Benching {
    pub entrant: usize,
    /// The only candidate against which a gauntlet's staff bot is benched.
    pub against: Option<usize>,
    pub why: &'static str,
}

impl Bench {
    pub fn new(plan: &Plan) -> Self {
        let entrants = plan.entrants.len();
        let staff = if let Design::Gauntlet { staff, .. } = plan.design { staff } else { 0 };
        let counts = plan.limits.bench.then(|| {
            let of_entrants = vec![FaultCounts::default(); entrants * plan.cells.len()];
            Mutex::new(Counts { of_entrants, of_staff: BTreeMap::new() })
        });
        Self { entrants, staff, counts }
    }

    pub fn clear(&self) {
        if let Some(mut counts) = self.counts.as_ref().map(lock) {
            counts.of_entrants.fill(FaultCounts::default());
            counts.of_staff.clear();
        }
    }

    pub fn holds(&self, game: &ScheduledGame, entrant: usize) -> bool {
        let Some(mut counts) = self.counts.as_ref().map(lock) else { return false };
        self.counts_of(&mut counts, game.cell, &game.seats, entrant).benched
    }

    /// The entrants that this game benches.
    pub fn note(&self, record: &Record) -> Vec<Benching> {
        let mut benched = Vec::new();
        let Some(mut all_counts) = self.counts.as_ref().map(lock) else { return benched };
        for (seat, &entrant) in record.seats.iter().enumerate() {
            let fault = record.fault(seat).map(|fault| fault.fault.kind);
            let took_part = fault.is_some() || record.timing(seat).requests > 0;
            let counts = self.counts_of(&mut all_counts, record.cell, &record.seats, entrant);
            if took_part
                && !counts.benched
                && let Some(why) = counts.add(fault)
            {
                counts.benched = true;
                benched.push(Benching {
                    entrant,
                    against: self.against(&record.seats, entrant),
                    why,
                });
            }
        }
        benched
    }

    /// The candidate at this table, if `entrant` is one of the staff.
    fn against(&self, seats: &[usize], entrant: usize) -> Option<usize> {
        (entrant < self.staff).then(|| seats.iter().copied().max())?
    }

    fn counts_of<'c>(
        &self,
        counts: &'c mut Counts,
        cell: usize,
        seats: &[usize],
        entrant: usize,
    ) -> &'c mut FaultCounts {
        match self.against(seats, entrant) {
            Some(candidate) => counts.of_staff.entry([cell, candidate, entrant]).or_default(),
            None => &mut counts.of_entrants[cell * self.entrants + entrant],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games_until_benched(fault_in: impl Fn(u32) -> Option<Kind>) -> Option<u32> {
        let mut counts = FaultCounts::default();
        (1..=1000).find(|&game| counts.add(fault_in(game)).is_some())
    }

    #[test]
    fn each_threshold_is_where_the_manual_says() {
        assert_eq!(games_until_benched(|_| Some(Kind::Timeout)), Some(5));
        assert_eq!(games_until_benched(|_| Some(Kind::Crash)), Some(50));
        assert_eq!(games_until_benched(|game| (game % 4 == 0).then_some(Kind::Timeout)), Some(80));
        assert_eq!(games_until_benched(|game| (game % 5 == 0).then_some(Kind::Timeout)), None);
        assert_eq!(games_until_benched(|game| (game % 50 != 0).then_some(Kind::Crash)), None);
    }
}
