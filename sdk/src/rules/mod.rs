//! The rules of the built-in games, without messages or the wording of faults.
//!
//! The dealer's referees and [`State`](crate::State) both drive these, so a search plays by the
//! rules that mark it. Cards and moves are the numbers that a run's journal stores. This module is
//! internal to `dealer`, and changes without notice.
#![allow(missing_docs)]

pub mod cards;
pub mod cluedo;
mod combinations;
pub mod crime;
mod turn_order;

use std::ops::ControlFlow;

pub use combinations::visit_combinations;
pub use turn_order::{TurnOrder, score};

/// Is called with one move after another, until it breaks off.
pub type MoveVisitor<'a> = &'a mut dyn FnMut(&[u32]) -> ControlFlow<()>;

/// The card that a move shows, which must be one of `options` unless there are none.
fn shown_card<Illegal>(
    numbers: &[u32],
    options: &[u32],
    otherwise: Illegal,
) -> Result<Option<u32>, Illegal> {
    match numbers {
        [] if options.is_empty() => Ok(None),
        [card] if options.contains(card) => Ok(Some(*card)),
        _ => Err(otherwise),
    }
}

/// Visits the moves that [`shown_card`] accepts.
fn visit_reveals(options: &[u32], visit: MoveVisitor) -> ControlFlow<()> {
    if options.is_empty() { visit(&[]) } else { options.chunks(1).try_for_each(visit) }
}
