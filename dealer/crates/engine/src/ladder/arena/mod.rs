//! Builds a ladder's bots, and plays its games.

mod building;
mod play;
mod round;
mod stable;
mod state;
mod unrated;

pub use play::{Played, Until};
pub use state::Arena;
