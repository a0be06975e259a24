//! Referees: programs that hold the rules of a game. What their lines mean is in
//! [`dealer_games::outside`]; this starts them, and keeps a copy in the run folder.

mod finder;
mod game;
mod kept;
mod process;
mod source;
pub mod starter;

pub use finder::{GameFinder, not_found};
pub use game::{Pool, RefereeGame, Transcript, Watch, files_of, is_kaggles, is_outside};
pub use kept::{describe, has_changed, keep, keep_in, original, reopen};
pub(crate) use source::is_library_game;
pub use source::{Origin, Source};
