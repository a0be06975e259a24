//! The one place where games are played in parallel.
//!
//! A [`Scheduler`] gives the next tables. The [`Executor`] leases their players, plays the games,
//! retries after the host's trouble, and benches or postpones entrants. A [`Sink`] takes the
//! records. A match, a tournament, a comparison, a sweep, a ladder's round and a challenge differ
//! only in their scheduler and sink.

mod bench;
mod capacity;
mod entry;
mod interface;
mod pool;
mod postponed;
#[cfg(test)]
mod tests;
mod threads;
mod unscored;
mod worker;

use std::sync::{Arc, Mutex};

pub use bench::Bench;
pub use capacity::{Capacity, Demand};
use dealer_common::lock;
use dealer_process::Runtime;
use dealer_results::RunConfig;
pub use entry::{Entrants, Entry, Lease};
pub use interface::{Flow, Scheduler, Sink, Table};
pub use pool::Pool;
pub use postponed::{OnHostTrouble, Postponed};
use unscored::Failures;
pub use unscored::Unscored;
pub use worker::Worker;

/// What lasts from one call of [`Executor::run`] to the next. Entrants are known by number: their
/// place in a run's plan, or the id of a ladder's version.
pub struct Executor {
    pub config: Arc<RunConfig>,
    pub runtime: Runtime,
    pub pool: Pool,
    pub bench: Bench,
    pub postponed: Postponed,
    /// How many games are played at once.
    pub jobs: usize,
    failures: Mutex<Failures>,
}

impl Executor {
    pub fn new(
        config: Arc<RunConfig>,
        runtime: &Runtime,
        Capacity { jobs, idle }: Capacity,
        on_host_trouble: OnHostTrouble,
    ) -> Self {
        Self {
            bench: Bench::new(&config.plan),
            config,
            runtime: runtime.clone(),
            pool: Pool::new(idle),
            postponed: Postponed::new(on_host_trouble),
            jobs,
            failures: Mutex::default(),
        }
    }

    /// Goes on from an earlier part of the run, which finished `games` games and left this `bench`.
    pub fn continue_from(&mut self, games: u32, bench: Bench) {
        self.bench = bench;
        lock(&self.failures).finished = games;
    }

    /// The games in which the referee has failed.
    pub fn unscored(&self) -> Unscored {
        lock(&self.failures).unscored
    }

    /// Forgets the referee's failures, so that an executor that has given up can try again.
    pub fn reset_unscored(&self) {
        *lock(&self.failures) = Failures::default();
    }
}
