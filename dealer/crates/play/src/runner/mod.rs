//! Plays a run's games, several at once.

mod bench;
mod lineup;
mod lookahead;
mod observer;
mod pace;
mod postponement;
mod queue;
mod rerun;
mod run;
mod scorekeeper;
mod unscored;
mod worker;
mod workers;

pub use bench::FaultCounts;
pub use lineup::{Lease, Lineup, MOST_IDLE, People, PlayOptions};
pub use observer::Observer;
pub use rerun::{After, Rerun};
pub use run::{Conclusion, Run};
pub use unscored::Unscored;
pub use worker::{ATTEMPTS, end_game};
