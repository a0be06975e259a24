//! One round, as a seat saw it.

use dealer_protocol::cluedo::Card;

/// One question and what came of it, as this seat saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// The round, from 1.
    pub round: u32,
    /// Who asked.
    pub asker: usize,
    /// Who answered.
    pub asked: usize,
    /// What was asked about.
    pub cards: Vec<Card>,
    /// Whether a card was shown.
    pub shown: bool,
    /// The card shown, if you asked or answered.
    pub card: Option<Card>,
}
