//! What a user may choose about a contest, on the command line or in a tournament file.

mod game;
mod limits;

pub use game::GameOptions;
pub use limits::{LimitOptions, TimeLimit, parse_memory};
