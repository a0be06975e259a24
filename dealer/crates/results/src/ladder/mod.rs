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
mod owed;
mod people;
mod provided;
mod ratings;
mod referee;
mod results;
mod roster;
mod rounds;
mod settings;
mod standings;
#[cfg(test)]
mod tests;
mod time;
mod uploads;
mod versions;

pub use bots::{Bot, Files, Outcome, Recipe, State, StoredVersion, Version, VersionId};
pub use class::Author;
pub use folder::{FINALS_FOLDER, Ladder};
pub use games::{GameId, Opponent, PlayedGame};
pub use links::Link;
pub use locks::Lock;
pub use people::{Person, PersonId};
pub use ratings::Point;
pub use results::{GameFilter, LadderResults};
pub use roster::{Answers, Question, RosterChange};
pub use settings::Settings;
pub use standings::{Row, Standings};
pub use time::{Time, format_time, now, parse_time};
pub use versions::{Added, Built, NewVersion, Owner};
