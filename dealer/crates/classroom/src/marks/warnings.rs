//! What the instructor must look at, with everyone whom it concerns.

use dealer_common::{Monitor, text::printable};

#[derive(Default)]
pub struct Warnings(Vec<(String, Vec<String>)>);

impl Warnings {
    /// `what` is the start of a sentence, which the names end.
    pub fn add(&mut self, what: &str, who: impl Into<String>) {
        match self.0.iter_mut().find(|(known, _)| known == what) {
            Some((_, names)) => names.push(who.into()),
            None => self.0.push((what.to_owned(), vec![who.into()])),
        }
    }

    /// Warns of each, with all of its names. Names may have commas, so semicolons separate them.
    pub fn announce(self, monitor: &Monitor) {
        for (what, names) in self.0 {
            monitor.warn(&printable(&format!("{what}: {}", names.join("; "))));
        }
    }
}
