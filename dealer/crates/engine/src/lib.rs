//! The kinds of run: one table, a tournament, a sweep, a ladder, or the check of one bot.
//!
//! This library is internal to `dealer`, and changes without notice.

mod admission;
pub mod check;
pub mod ladder;
pub mod resume;
pub mod single_table;
pub mod tournament;
pub mod tuning;

use dealer_play::game_loop;
pub use dealer_play::{bots, options, players, referee, runner};
pub use dealer_process::Runtime;
