//! Plays games among players that are ready, several at once.
//!
//! This library is internal to `dealer`, and changes without notice. It is apart from `dealer-engine`
//! so that only the code that runs for each move or game has to be optimised.

pub mod game_loop;
pub mod players;
pub mod referee_process;
pub mod runner;
