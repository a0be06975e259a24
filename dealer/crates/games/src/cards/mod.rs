//! What Clue and its relatives share.

pub mod dealing;
pub mod deck;
pub mod moves;
pub mod referee;
pub mod turn_order;

use dealer_common::Error;

/// The error for a recorded deal that the game could not have made.
pub fn impossible_deal() -> Error {
    Error::Game("the deal does not fit the rules".to_owned())
}
