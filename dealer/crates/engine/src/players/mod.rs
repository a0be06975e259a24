//! Whoever answers requests: a resident process, a one-shot process or a built-in bot.

mod builtin;
mod diagnostics;
mod history;
mod launcher;
mod one_shot;
mod person;
mod player;
mod replies;
mod resident;
pub mod speed_clue;
mod warnings;

pub use builtin::InProcess;
pub use dealer_games::Builtin;
pub use history::History;
pub use launcher::{Launcher, TRIAL};
pub use one_shot::OneShot;
pub use person::{Person, PersonScreen};
pub use player::{Player, PlayerError, Preferences, Request, split_fault};
pub use replies::{check_reply, is_reply};
pub use resident::Resident;
