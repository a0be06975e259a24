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
    pub times: u64,
    pub game: u32,
    pub instance: SeatFault,
    /// The first few games with it.
    pub earliest: BTreeSet<u32>,
}

/// Each entrant's distinct faults.
#[derive(Default)]
pub struct FaultExamples(BTreeMap<(usize, Kind, Cow<'static, str>), Example>);

impl FaultExamples {
    pub fn offer(&mut self, record: &Record) {
        for instance in &record.faults {
            let key =
                (record.seats[instance.seat], instance.fault.kind, instance.fault.cause.clone());
            let (game, earliest) = (record.number, BTreeSet::new());
            let new = || Example { times: 0, game, instance: instance.clone(), earliest };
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
