//! Tells of each distinct fault once, and of how often it came at the end.

use std::{borrow::Cow, collections::BTreeMap};

use dealer_common::text::count;
use dealer_games::{SeatFault, fault::Kind};
use dealer_results::{Record, RunConfig};

use crate::console;

/// By entrant, kind and cause: how many there were, and the first game.
#[derive(Default)]
pub struct Digest(BTreeMap<(usize, Kind, Cow<'static, str>), (u64, u32)>);

impl Digest {
    /// `again` is the command to which `--only N` is added.
    pub fn add(&mut self, config: &RunConfig, record: &Record, again: &str) {
        for SeatFault { seat, round, fault } in &record.faults {
            let (entrant, number) = (record.seats[*seat], record.number);
            let seen =
                self.0.entry((entrant, fault.kind, fault.cause.clone())).or_insert((0, number));
            seen.0 += 1;
            if seen.0 == 1 && fault.kind != Kind::Benched {
                let name = config.name(entrant);
                let text = format!(
                    "{name} forfeits game {number} in round {round}: {fault}\n  again:  {again} --only {number}"
                );
                console::complain("fault", &text);
            }
        }
    }

    pub fn sum_up(&self, config: &RunConfig) {
        let lines = self.0.iter().map(|((entrant, kind, cause), &(times, first))| {
            let cause = if *kind == Kind::Benched { String::new() } else { format!(" ({cause})") };
            let (name, games) = (config.name(*entrant), count(times, "game"));
            format!("\n  {name}: {kind}{cause} in {games}, such as game {first}")
        });
        if !self.0.is_empty() {
            console::note(&format!("Faults:{}", lines.collect::<String>()));
        }
    }
}
