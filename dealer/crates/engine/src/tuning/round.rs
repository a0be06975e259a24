//! Collects each variant's scores in one round of a sweep.

use std::collections::{BTreeMap, BTreeSet};

use dealer_common::Monitor;
use dealer_games::fault::Kind;
use dealer_results::{Cell, GameSink, Record, RunConfig};

use crate::runner::Observer;

#[derive(Clone, Default)]
pub struct Results {
    /// By deal.
    pub scores: BTreeMap<u64, f64>,
    pub wins: u64,
    pub faults: Vec<Kind>,
    /// The games in which an opponent forfeited.
    pub gifts: u64,
}

pub struct Round<'a> {
    pub name: &'a str,
    /// The settings of all its games.
    pub cell: Cell,
    /// How many of the entrants, from the first, are opponents.
    pub opponents: usize,
    /// By variant.
    pub results: Vec<Results>,
    pub monitor: &'a Monitor,
    /// The commands and kinds of fault that have been warned of, in any round.
    pub warned: &'a mut BTreeSet<(String, Kind)>,
}

impl GameSink for Round<'_> {
    fn add(&mut self, record: &Record) {
        let record = self.cell.by_side(record);
        for (seat, entrant) in record.seats.iter().enumerate() {
            let Some(variant) = entrant.checked_sub(self.opponents) else { continue };
            let results = &mut self.results[variant];
            results.scores.insert(record.deal, record.score(seat));
            results.wins += u64::from(record.winners.contains(&seat));
            results.gifts += u64::from(record.faults.iter().any(|it| it.seat != seat));
            results.faults.extend(record.fault(seat).map(|it| it.fault.kind));
        }
    }

    fn clear(&mut self) {
        self.results.fill(Results::default());
    }
}

impl Observer for Round<'_> {
    fn played(&mut self, config: &RunConfig, record: &Record) {
        for one in record.faults.iter().filter(|one| one.fault.kind != Kind::Benched) {
            let bot = &config.plan.entrants[record.seats[one.seat]].bot;
            if self.warned.insert((bot.clone(), one.fault.kind)) {
                let (number, name, fault) = (record.number, self.name, &one.fault);
                self.monitor.warn(&format!("`{bot}` forfeits game {number} of {name}: {fault}"));
            }
        }
    }
}
