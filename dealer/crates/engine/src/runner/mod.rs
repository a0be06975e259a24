//! Takes a run from its participants to its conclusion.

mod options;
mod postponement;
mod rerun;
mod run;

pub use crate::executor::{
    ATTEMPTS, FaultCounts, Lease, Lineup, Observer, People, Unscored, end_game,
};
pub use options::{MAX_IDLE, PlayOptions, line_up};
pub use rerun::{After, Rerun};
pub use run::{Conclusion, Run};
