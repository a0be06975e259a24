//! What a ladder stores. All its SQL is in here.

mod as_run;
mod backup;
mod bots;
mod class;
mod database;
mod games;
mod ladder;
mod queue;
mod ratings;
mod rounds;
mod settings;
mod standings;

pub use as_run::Shown;
pub use bots::{Bot, Outcome, State, Version, VersionId};
pub(super) use bots::{Kept, Recipe};
pub(super) use class::read_class;
pub use database::{DbError, DbResult};
pub use games::{GameId, Opponent, PlayedGame};
pub use ladder::Ladder;
pub use queue::Added;
pub(super) use queue::{Built, NewVersion, Owner};
pub use ratings::Point;
pub use settings::Settings;
pub use standings::{Row, Standings};
