//! Turns commands into players and referees, and plays games among them, several at once.
//!
//! This library is internal to `dealer`, and changes without notice. It is apart from `dealer-engine`
//! so that only the code that runs for each move has to be optimised.

pub mod bots;
pub mod game_loop;
pub mod options;
pub mod players;
pub mod referee;
pub mod runner;
