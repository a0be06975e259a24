//! A run that stays open: bots get new versions, and games go where they tell most.
//!
//! A [`Ladder`] is the stored state, which any number of processes may have open. An [`Arena`]
//! builds its bots and plays its games.

mod arena;
mod command;
mod final_tournament;
mod intake;
mod locks;
mod store;
mod time;

pub use arena::{Arena, Played, Until};
pub use final_tournament::FinalOptions;
pub use intake::Intake;
pub use rusqlite;
pub use store::{
    Added, Bot, DbError, DbResult, GameId, Ladder, Opponent, Outcome, PlayedGame, Point, Row,
    Settings, Shown, Standings, State, Version, VersionId,
};
pub use time::{Time, format_time, now, parse_time};
