//! Names the lines of a journal that are left out.

use std::{collections::BTreeMap, fmt, path::Path};

use dealer_common::{Error, Monitor, bad_input, text::count};

const MAX_NAMED: usize = 20;

/// The reason why a line of the journal cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Unreadable,
    /// This field contradicts the plan.
    AgainstPlan(&'static str),
    IllegalMoves,
    /// This field contradicts the moves in the record.
    AgainstMoves(&'static str),
    AgainstPoints,
}

impl Flaw {
    pub fn in_game(self, number: u32) -> Error {
        bad_input!("the record of game {number} is damaged: {self}")
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable => write!(formatter, "it is not a record of one of this run's games"),
            Self::AgainstPlan(field) => write!(formatter, "`{field}` contradicts run.json"),
            Self::IllegalMoves => write!(formatter, "its moves do not fit the rules"),
            Self::AgainstMoves(field) => write!(formatter, "`{field}` contradicts its moves"),
            Self::AgainstPoints => write!(formatter, "`ranks` or `winners` contradicts `points`"),
        }
    }
}

/// The damaged lines that no later line has replaced.
#[derive(Default)]
pub struct Damage {
    /// The line of each game whose number can still be read.
    numbered: BTreeMap<u32, (u64, Flaw)>,
    unnumbered: u64,
    first_unnumbered: Vec<u64>,
}

impl Damage {
    pub fn note(&mut self, line: u64, game: Option<u32>, flaw: Option<Flaw>) {
        match (game, flaw) {
            (Some(game), Some(flaw)) => drop(self.numbered.insert(game, (line, flaw))),
            (Some(game), None) => drop(self.numbered.remove(&game)),
            (None, _) => {
                self.unnumbered += 1;
                if self.first_unnumbered.len() < MAX_NAMED {
                    self.first_unnumbered.push(line);
                }
            }
        }
    }

    pub fn report(&self, path: &Path, monitor: &Monitor) {
        let total = self.numbered.len() as u64 + self.unnumbered;
        if total == 0 {
            return;
        }
        let numbered = self.numbered.iter().map(|(&game, &(line, flaw))| (line, Some(game), flaw));
        let others = self.first_unnumbered.iter().map(|&line| (line, None, Flaw::Unreadable));
        let mut named: Vec<_> = numbered.take(MAX_NAMED).chain(others).collect();
        named.sort_unstable();
        let mut text = format!("left out {} of {}:", count(total, "damaged line"), path.display());
        for (line, game, flaw) in &named {
            let game = game.map(|game| format!(", game {game}")).unwrap_or_default();
            text += &format!("\n  line {line}{game}: {flaw}");
        }
        if total > named.len() as u64 {
            text += &format!("\n  and {} more", total - named.len() as u64);
        }
        monitor.warn(&text);
    }
}
