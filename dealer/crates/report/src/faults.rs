//! One example of each mistake that an entrant made.

use std::{borrow::Cow, collections::BTreeMap};

use dealer_games::{SeatFault, fault::Kind};
use dealer_results::Record;

/// How often one kind of fault came, and its earliest instance.
pub struct Example {
    pub times: u64,
    pub game: u32,
    pub instance: SeatFault,
}

/// Each entrant's distinct faults.
#[derive(Default)]
pub struct FaultExamples(BTreeMap<(usize, Kind, Cow<'static, str>), Example>);

impl FaultExamples {
    pub fn offer(&mut self, record: &Record) {
        for instance in &record.faults {
            let key =
                (record.seats[instance.seat], instance.fault.kind, instance.fault.cause.clone());
            let new = |times| Example { times, game: record.number, instance: instance.clone() };
            let example = self.0.entry(key).or_insert_with(|| new(0));
            example.times += 1;
            if record.number < example.game {
                *example = new(example.times);
            }
        }
    }

    pub fn of(&self, entrant: usize) -> impl Iterator<Item = &Example> {
        self.0.iter().filter(move |(key, _)| key.0 == entrant).map(|(_, example)| example)
    }
}
