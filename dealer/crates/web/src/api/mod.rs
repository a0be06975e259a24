//! The handlers. Each gives JSON for the page, or a sentence that says what was done.

pub mod bots;
pub mod challenges;
pub mod games;
pub mod organiser;
pub mod play;
pub mod private;
pub mod roster;
pub mod session;
pub mod standings;
pub mod uploads;
