//! Plays a run's games, several at once.

mod bench;
mod lineup;
mod lookahead;
mod observer;
mod pace;
mod pool;
mod queue;
mod scorekeeper;
mod unscored;
mod worker;
mod workers;

pub use bench::FaultCounts;
pub use lineup::{Entry, Lease, Lineup, People, Source};
pub use observer::Observer;
pub use pace::Pace;
pub use pool::{Pool, Room};
pub use scorekeeper::{Scorekeeper, Totals};
pub use unscored::Unscored;
pub use worker::{ATTEMPTS, end_game};
pub use workers::play_all;
