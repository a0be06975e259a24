//! Takes a run from its participants to its conclusion. `dealer-play` plays the games.

mod lineup;
mod postponement;
mod rerun;
mod run;

pub use dealer_play::runner::{
    ATTEMPTS, FaultCounts, Lease, Lineup, Observer, People, Unscored, end_game,
};
pub use lineup::{MOST_IDLE, PlayOptions, line_up};
pub use rerun::{After, Rerun};
pub use run::{Conclusion, Run};
