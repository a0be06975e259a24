//! A competition between submissions: its settings, and who is admitted.

mod admission;
mod dry_run;
mod file;
mod muster;
mod settings;

pub use admission::{admit, announce, exclusion, find_submissions};
pub use dry_run::dry_run;
pub use muster::Muster;
pub use settings::{Grid, Settings};
