//! What the games say about the bots.

mod comparison;
mod disagreement;
mod interval;
mod matrix;
mod pairwise;
mod plackett_luce;
mod points;
mod rating;
mod scorer;
mod sequential;
mod standings;
mod summary;
mod version_totals;

pub use disagreement::{Disagreement, Reason};
pub use interval::mean_interval;
pub use pairwise::{Estimate, Pair, PairwiseFit};
pub use points::Points;
pub use rating::{Rating, Results};
pub use scorer::{Detail, Scorer, summarise};
pub use sequential::{SequentialTest, Verdict};
pub use standings::{Standings, Tally};
pub use summary::{Meetings, Summary};
pub use version_totals::{LadderTotals, PairTotals, VersionTotals};

/// The standard normal quantile for a 95% interval.
pub const Z95: f64 = 1.959_964;
