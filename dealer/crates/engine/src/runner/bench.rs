//! Stops spending time on a bot that keeps failing.

use std::sync::Mutex;

use dealer_common::lock;
use dealer_games::fault::Kind;
use dealer_results::{Plan, Record};

/// One entrant's counts of faults in one cell.
#[derive(Clone, Default)]
struct FaultCounts {
    games: u64,
    timeouts: u64,
    timeouts_in_a_row: u32,
    faults_in_a_row: u32,
    benched: bool,
}

impl FaultCounts {
    /// Counts a game. If that benches the bot, returns the reason.
    fn add(&mut self, fault: Option<Kind>) -> Option<&'static str> {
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
    /// By cell, then entrant. Empty if benching is turned off.
    all_counts: Mutex<Vec<FaultCounts>>,
}

impl Bench {
    pub fn new(plan: &Plan) -> Self {
        let entrants = plan.entrants.len();
        let size = if plan.limits.bench { entrants * plan.cells.len() } else { 0 };
        Self { entrants, all_counts: Mutex::new(vec![FaultCounts::default(); size]) }
    }

    pub fn clear(&self) {
        lock(&self.all_counts).fill(FaultCounts::default());
    }

    pub fn holds(&self, cell: usize, entrant: usize) -> bool {
        lock(&self.all_counts)
            .get(cell * self.entrants + entrant)
            .is_some_and(|counts| counts.benched)
    }

    /// The entrants that this game benches, and why.
    pub fn note(&self, record: &Record) -> Vec<(usize, &'static str)> {
        let mut all_counts = lock(&self.all_counts);
        let mut benched = Vec::new();
        for (seat, &entrant) in record.seats.iter().enumerate() {
            let fault = record.fault(seat).map(|fault| fault.fault.kind);
            let took_part = fault.is_some() || record.timing(seat).requests > 0;
            if let Some(counts) = all_counts.get_mut(record.cell * self.entrants + entrant)
                && took_part
                && !counts.benched
                && let Some(why) = counts.add(fault)
            {
                counts.benched = true;
                benched.push((entrant, why));
            }
        }
        benched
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
