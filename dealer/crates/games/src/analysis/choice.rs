//! A move, in the terms that all card games share.

/// What a seat chose. Cards are given by their place in the deck.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// It asked about these cards in public, on a turn when it could have made its one guess.
    Question(Vec<usize>),
    /// It named these cards in public. They win if they are right, and cost a turn if not.
    Accusation(Vec<usize>),
    /// It asked about these cards in public, and will then be asked whether it guesses.
    Suggestion(Vec<usize>),
    /// It was asked whether it guesses, and did not.
    Pass,
    /// It made its one guess.
    Guess { cards: Vec<usize>, is_forced: bool },
    /// It showed `asker` one of the `listed` cards.
    Show { asker: usize, listed: Vec<usize>, shown: usize },
    #[default]
    Other,
}

impl Choice {
    /// The cards named on a turn of the seat's own; `None` for any other move.
    pub fn named(&self) -> Option<&[usize]> {
        match self {
            Self::Question(cards)
            | Self::Accusation(cards)
            | Self::Suggestion(cards)
            | Self::Guess { cards, .. } => Some(cards),
            Self::Pass => Some(&[]),
            Self::Show { .. } | Self::Other => None,
        }
    }

    /// The cards that the move claims to be the solution, if it makes that claim.
    pub fn claimed(&self) -> Option<&[usize]> {
        self.named().filter(|_| matches!(self, Self::Accusation(_) | Self::Guess { .. }))
    }
}
