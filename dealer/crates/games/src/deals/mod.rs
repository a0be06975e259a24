//! Exact answers about the deals that fit some facts, for a game of Clue that is followed from
//! outside. They cost more than a bot could spend on a turn.

mod count;
mod facts;
mod fewest;

pub use count::{Count, count, count_by_hand};
pub use dealer_sdk::Holder;
pub use facts::{Fact, Layout, Note, Notebook};
pub use fewest::{Lines, fewest};
