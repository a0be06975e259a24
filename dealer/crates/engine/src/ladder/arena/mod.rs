//! Builds a ladder's bots, and gives the executor its games.

mod building;
mod round;
mod serving;
mod session;
mod shared;
mod unrated;

pub(super) use building::unpack;
pub use session::{Played, Until};
pub use shared::Arena;
