//! Whoever answers requests: a resident process, a one-shot process, a built-in bot or a person.
//!
//! [`Resident`] and [`OneShot`] decide when a process starts and ends. What is written to it and read
//! from it is left to a [`codec`].

mod builtin_bots;
pub mod codec;
mod diagnostics;
mod history;
mod in_process;
mod launcher;
mod one_shot;
mod person;
mod player;
mod resident;
pub mod stack_trace;
mod warnings;

pub use builtin_bots::{Builtin, EXPERT};
pub use codec::replies::{check_reply, is_reply};
pub use diagnostics::UNCONFINABLE_MULTIPROCESSING;
pub use history::History;
pub use in_process::InProcess;
pub use launcher::{Launcher, TRIAL};
pub use one_shot::OneShot;
pub use person::{Person, PersonScreen};
pub use player::{People, Player, PlayerError, Preferences, Request, split_fault};
pub use resident::{Resident, check_game};
