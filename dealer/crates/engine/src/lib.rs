//! Plays games between bots: at one table, as a tournament, or to check one bot.
//!
//! This library is internal to `dealer`, and changes without notice.

mod admission;
pub mod bots;
pub mod check;
mod game_loop;
pub mod options;
pub mod players;
pub mod referee;
pub mod resume;
pub mod runner;
pub mod single_table;
pub mod tournament;
pub mod tuning;

pub use dealer_process::Runtime;
