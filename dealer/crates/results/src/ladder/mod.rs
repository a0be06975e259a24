//! What a ladder stores: one SQLite database, which any number of processes may have open. All of
//! its SQL is in this module.

mod backup;
mod bots;
mod class;
mod database;
mod entrants;
mod folder;
mod games;
mod links;
mod locks;
mod migrations;
mod queue;
mod ratings;
mod results;
mod rounds;
mod settings;
mod standings;
mod time;

pub use bots::{Bot, Files, Outcome, Recipe, State, StoredVersion, Version, VersionId};
pub use class::is_owner;
pub use folder::Ladder;
pub use games::{GameId, Opponent, PlayedGame};
pub use links::Link;
pub use locks::Lock;
pub use queue::{Added, Built, NewVersion, Owner};
pub use ratings::Point;
pub use results::{GameFilter, LadderResults};
pub use settings::Settings;
pub use standings::{Row, Standings};
pub use time::{Time, format_time, now, parse_time};
