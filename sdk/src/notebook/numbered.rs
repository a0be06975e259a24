//! A notebook that belongs to no seat, for tools that follow a game from outside.

use super::{CardCoding, MAX_CARDS, Notebook};

impl Notebook<usize, Vec<usize>> {
    /// A notebook that knows only how many cards each category and each hand has. The cards are
    /// numbered from 0, category by category, and one of each category is in the solution.
    ///
    /// ```
    /// use dealer_sdk::{Holder, Notebook};
    ///
    /// let mut notebook = Notebook::numbered(&[2, 2], &[1, 1]);
    /// notebook.assume_holds_one_of(0, &[3]);
    /// assert_eq!(notebook.holder(2), Some(Holder::Solution));
    /// ```
    #[doc(hidden)]
    pub fn numbered(categories: &[usize], hand_sizes: &[usize]) -> Self {
        let coding = CardCoding {
            find: |deck: &[usize], card| (card < deck.len()).then_some(card),
            solution: |cards| cards,
        };
        let cards = categories.iter().fold(0, |all: usize, &some| all.saturating_add(some));
        let parts: Vec<_> = categories.iter().map(|&length| (length, 1)).collect();
        Self::blank(coding, (0..cards.min(MAX_CARDS + 1)).collect(), hand_sizes, &parts)
    }

    /// Lets the exact count take up to `times` its usual time and memory, and at most 100 times.
    #[doc(hidden)]
    #[must_use]
    pub fn with_effort(self, times: usize) -> Self {
        Self { engine: self.engine.map(|engine| engine.with_effort(times.clamp(1, 100))), ..self }
    }
}
