//! One round, as a seat saw it.

use dealer_protocol::{Name, deduction::Accusation};

/// One accusation and what came of it, as this seat saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// The round, from 1.
    pub round: u32,
    /// Who accused.
    pub accuser: usize,
    /// The cards that the accuser named.
    pub accusation: Accusation,
    /// Who showed a card. The seats between the accuser and the refuter hold none of the three.
    pub refuter: Option<usize>,
    /// The card shown, if you were the accuser or the refuter.
    pub card: Option<Name>,
    /// Whether the accusation was the solution.
    pub correct: bool,
}
