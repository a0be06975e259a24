//! Three of a Crime: a seat draws a card, which all see, and guesses.
//!
//! Suspects are numbered from 0, and a card is the set of their bits. A move is the suspects
//! guessed.

use std::{collections::BTreeSet, ops::ControlFlow};

use dealer_protocol::{Name, three_of_a_crime::Clue};

use super::{MoveVisitor, TurnOrder, visit_combinations};

/// There is a card for each choice of `match_length` suspects.
#[derive(Clone, Copy, Debug)]
pub struct Deck {
    pub suspects: usize,
    pub match_length: usize,
}

impl Deck {
    /// The number of cards other than the solution.
    pub fn drawable(self) -> u32 {
        let all = self.suspects as u64;
        ((0..self.match_length as u64).fold(1, |ways, k| ways * (all - k) / (k + 1)) - 1) as u32
    }

    /// `below` gives a random number under its argument. Stored games depend on how it is called.
    pub fn random_card(self, mut below: impl FnMut(usize) -> usize) -> u32 {
        let mut card = 0u32;
        while (card.count_ones() as usize) < self.match_length {
            card |= 1 << below(self.suspects);
        }
        card
    }
}

pub fn names_on(card: u32, suspects: &[Name]) -> Vec<Name> {
    let numbered = suspects.iter().enumerate();
    numbered.filter(|(bit, _)| card >> bit & 1 == 1).map(|(_, name)| *name).collect()
}

pub enum Illegal {
    UnknownSuspect(u32),
    RepeatedSuspect(u32),
    GuessLength,
}

#[derive(Clone, Debug)]
pub struct Game {
    deck: Deck,
    pub solution: u32,
    /// The solution and every card drawn.
    pub(crate) taken: BTreeSet<u32>,
    pub turn_order: TurnOrder,
    pub guesser: Option<usize>,
    solved: bool,
}

impl Game {
    pub fn new(deck: Deck, solution: u32, seats: usize, max_rounds: u32) -> Self {
        let turn_order = TurnOrder::new(seats, max_rounds.min(deck.drawable()));
        let taken = BTreeSet::from([solution]);
        Self { deck, solution, taken, turn_order, guesser: None, solved: false }
    }

    /// Starts the next round if the last has ended, and gives the card that is drawn for it.
    pub fn advance(&mut self, mut below: impl FnMut(usize) -> usize) -> Option<u32> {
        if self.guesser.is_some() || self.solved {
            return None;
        }
        self.guesser = Some(self.turn_order.next_round()?);
        loop {
            let card = self.deck.random_card(&mut below);
            if self.taken.insert(card) {
                return Some(card);
            }
        }
    }

    /// What the seats are told of a card that was drawn.
    pub fn clue(&self, card: u32, suspects: &[Name]) -> Clue {
        Clue::new(names_on(card, suspects), (card & self.solution).count_ones() as usize)
    }

    pub fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()> {
        let Deck { suspects, match_length } = self.deck;
        visit_combinations(&mut Vec::new(), 0..suspects as u32, match_length, visit)
    }

    /// Gives the guess as a card if it is wrong. An illegal move changes nothing.
    pub fn play(&mut self, numbers: &[u32]) -> Result<Option<u32>, Illegal> {
        let guess = self.card(numbers)?;
        let Some(seat) = self.guesser.take() else { return Ok(None) };
        self.solved = guess == self.solution;
        if self.solved {
            self.turn_order.guessed(seat, true);
        }
        Ok((!self.solved).then_some(guess))
    }

    pub fn forfeit(&mut self, seat: usize) {
        self.turn_order.forfeit(seat);
        self.guesser = None;
    }

    fn card(&self, numbers: &[u32]) -> Result<u32, Illegal> {
        let mut card = 0u32;
        for &suspect in numbers {
            if suspect as usize >= self.deck.suspects {
                return Err(Illegal::UnknownSuspect(suspect));
            }
            if card >> suspect & 1 == 1 {
                return Err(Illegal::RepeatedSuspect(suspect));
            }
            card |= 1 << suspect;
        }
        if numbers.len() == self.deck.match_length { Ok(card) } else { Err(Illegal::GuessLength) }
    }
}
