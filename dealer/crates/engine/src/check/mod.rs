//! Tries one bot out: `dealer check` plays it through every situation of a game with the real rules,
//! and `dealer feed` sends it a recording.

mod checker;
mod checklist;
mod drill;
mod feed;
mod findings;
mod greeted;
mod probe;
pub mod recording;
mod referee;
mod screen;
mod unconfinable;
mod verdict;

pub use checker::Checker;

pub use feed::Fed;
pub(crate) use greeted::check_greeted;
pub use referee::{RefereeCheck, RefereeVerdict};
pub use screen::Print;
pub use verdict::Verdict;
