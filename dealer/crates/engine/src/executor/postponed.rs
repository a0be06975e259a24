//! The entrants that the host cannot run. That is never their fault, so they lose no game by it.

use std::{
    collections::BTreeMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use dealer_common::lock;

/// What the executor does when the host keeps it from playing a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnHostTrouble {
    /// It ends the run with the error.
    Stop,
    /// It tries the game again, and then skips the games of the entrants concerned for this long.
    Postpone(Duration),
}

impl OnHostTrouble {
    pub const POSTPONE_FOR_GOOD: Self = Self::Postpone(Duration::MAX);
}

pub struct Postponed {
    pub(super) policy: OnHostTrouble,
    /// For each entrant, what the host lacked and when.
    entrants: Mutex<BTreeMap<usize, (String, Instant)>>,
}

impl Postponed {
    pub(super) fn new(policy: OnHostTrouble) -> Self {
        Self { policy, entrants: Mutex::default() }
    }

    pub fn add(&self, entrant: usize, reason: &str) {
        if !self.has_any(&[entrant]) {
            lock(&self.entrants).insert(entrant, (reason.to_owned(), Instant::now()));
        }
    }

    /// Whether any of these entrants must wait.
    pub fn has_any(&self, entrants: &[usize]) -> bool {
        let OnHostTrouble::Postpone(delay) = self.policy else { return false };
        let all = lock(&self.entrants);
        entrants.iter().filter_map(|it| all.get(it)).any(|(_, since)| since.elapsed() < delay)
    }

    /// What the host lacked for this entrant, if it has ever been postponed.
    pub fn reason(&self, entrant: usize) -> Option<String> {
        lock(&self.entrants).get(&entrant).map(|(reason, _)| reason.clone())
    }

    /// How many entrants have ever been postponed.
    pub fn count(&self) -> usize {
        lock(&self.entrants).len()
    }
}
