//! The facts that lines of notes state about a deal, and the notebook that follows from some of
//! them.

use std::ops::Range;

use dealer_sdk::{Deal, Holder};

pub type Notebook = dealer_sdk::Notebook<usize, Vec<usize>>;

/// What is known before any card is seen. Cards are numbered in deck order.
pub struct Layout {
    pub categories: [Range<usize>; 3],
    pub hand_sizes: Vec<usize>,
}

/// A fact about the deal. Every kind except the last is about one hand.
#[derive(Clone, Debug)]
pub enum Fact {
    HoldsNone(usize, Vec<usize>),
    HoldsOneOf(usize, Vec<usize>),
    /// At least one of these cards is not in the solution.
    NotSolution(Vec<usize>),
}

/// All that one line says.
pub struct Note {
    pub line: usize,
    pub facts: Vec<Fact>,
}

impl Fact {
    pub fn holds_all(hand: usize, cards: &[usize]) -> Vec<Self> {
        cards.iter().map(|&card| Self::HoldsOneOf(hand, vec![card])).collect()
    }

    pub fn in_solution(layout: &Layout, cards: &[usize]) -> Vec<Self> {
        (0..layout.hand_sizes.len()).map(|hand| Self::HoldsNone(hand, cards.to_vec())).collect()
    }

    pub fn is_true_of(&self, deal: &Deal<usize, Vec<usize>>) -> bool {
        match self {
            Self::HoldsNone(hand, cards) => !cards.iter().any(|it| deal.hands[*hand].contains(it)),
            Self::HoldsOneOf(hand, cards) => cards.iter().any(|it| deal.hands[*hand].contains(it)),
            Self::NotSolution(cards) => !cards.iter().all(|it| deal.solution.contains(it)),
        }
    }
}

impl Layout {
    pub fn cards(&self) -> usize {
        self.categories[2].end
    }

    /// Each hand, and then the solution.
    pub fn holders(&self) -> Vec<Holder> {
        (0..self.hand_sizes.len()).map(Holder::Seat).chain([Holder::Solution]).collect()
    }

    /// A value for each card, and within that for each of the [holders](Self::holders).
    pub fn by_card(&self, value: &dyn Fn(usize, Holder) -> f64) -> Vec<Vec<f64>> {
        let row = |card| self.holders().into_iter().map(|holder| value(card, holder)).collect();
        (0..self.cards()).map(row).collect()
    }

    pub fn notebook(&self, facts: &[&Fact]) -> Notebook {
        let categories = self.categories.clone().map(|cards| cards.len());
        let mut notebook = Notebook::numbered(&categories, &self.hand_sizes);
        for fact in facts {
            match fact {
                Fact::HoldsNone(hand, cards) => notebook.assume_holds_none(*hand, cards),
                Fact::HoldsOneOf(hand, cards) => notebook.assume_holds_one_of(*hand, cards),
                Fact::NotSolution(cards) => notebook.assume_not_solution(cards),
            }
        }
        notebook
    }
}
