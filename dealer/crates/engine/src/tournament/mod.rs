//! A competition between submissions: its settings, and how it starts.

mod dry_run;
mod file;
mod settings;
mod start;

pub use dry_run::DryRun;
pub use settings::{Grid, Settings};
pub use start::Tournament;
