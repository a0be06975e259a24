//! One example of each mistake that an entrant made.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use dealer_games::{SeatFault, fault::Kind};
use dealer_results::Record;

/// How many games are kept for each fault, to choose a recording from.
const CANDIDATES: usize = 16;

/// How often one kind of fault came, and its earliest instance.
pub struct Example {
    /// In how many games it came.
    pub times: u64,
    /// Whether a default move forgave it. Such faults are counted apart from forfeits.
    pub is_forgiven: bool,
    pub game: u32,
    pub instance: SeatFault,
    /// The first few games with it.
    pub earliest: BTreeSet<u32>,
}

/// Each entrant's distinct faults.
#[derive(Default)]
pub struct FaultExamples(BTreeMap<(usize, Kind, Cow<'static, str>, bool), Example>);

impl FaultExamples {
    pub fn offer(&mut self, record: &Record) {
        let mut seen = BTreeSet::new();
        for (place, instance) in record.all_faults().enumerate() {
            let is_forgiven = place < record.forgiven.len();
            let key = (
                record.seats[instance.seat],
                instance.fault.kind,
                instance.fault.cause.clone(),
                is_forgiven,
            );
            if !seen.insert(key.clone()) {
                continue;
            }
            let (game, earliest) = (record.number, BTreeSet::new());
            let new =
                || Example { times: 0, is_forgiven, game, instance: instance.clone(), earliest };
            let example = self.0.entry(key).or_insert_with(new);
            example.times += 1;
            if game < example.game {
                (example.game, example.instance) = (game, instance.clone());
            }
            example.earliest.insert(game);
            if example.earliest.len() > CANDIDATES {
                example.earliest.pop_last();
            }
        }
    }

    pub fn of(&self, entrant: usize) -> impl Iterator<Item = &Example> {
        self.0.iter().filter(move |(key, _)| key.0 == entrant).map(|(_, example)| example)
    }
}
