//! What Clue and its relatives share.

pub mod dealing;
pub mod deck;
pub mod moves;
pub mod referee;

use dealer_common::Error;
use dealer_protocol::GameEnd;
use dealer_sdk::rules::TurnOrder;

use crate::{Outcome, Turn};

/// The turn of `seat` in the current round, if some seat must move.
pub fn turn(turn_order: &TurnOrder, seat: Option<usize>) -> Option<Turn> {
    Some(Turn { seat: seat?, round: turn_order.round() })
}

/// How the game has ended, for the record and for the seats.
pub fn end<Solution>(turn_order: &TurnOrder, solution: Solution) -> (Outcome, GameEnd<Solution>) {
    let ((ranks, winners), rounds) = (turn_order.ranks_and_winners(), turn_order.round());
    let end = GameEnd::new(ranks.clone(), winners.clone(), rounds, solution);
    (Outcome { ranks, winners, rounds, points: Vec::new() }, end)
}

/// The error for a recorded deal that the game could not have made.
pub fn impossible_deal() -> Error {
    Error::Game("the deal does not fit the rules".to_owned())
}
