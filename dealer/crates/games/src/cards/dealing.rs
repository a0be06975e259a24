//! The settings and the deal of Deduction and Clue.
//!
//! Cards are numbered from 0 in deck order. A deal lists each card's seat, with the number of seats
//! standing for the solution.

use dealer_common::Result;

use super::deck::{Cards, DefaultDeck};
use crate::{Rules, rules::check_seats, seed::SeededRng};

pub struct Dealing {
    pub cards: Cards,
    pub seats: usize,
    pub max_rounds: u32,
}

impl Dealing {
    pub fn new(
        game: &str,
        deck: DefaultDeck,
        seats: usize,
        rules: &Rules,
        rounds: Option<u32>,
    ) -> Result<Self> {
        let cards = Cards::from_rule(rules.get("deck"), deck)?;
        check_seats(&format!("{game} with this deck"), seats, 1..=cards.names.len() - 3)?;
        let max_rounds = rounds.unwrap_or((seats * cards.names.len()) as u32);
        Ok(Self { cards, seats, max_rounds })
    }

    pub fn hand_size(&self, seat: usize) -> usize {
        (self.cards.names.len() - 3 + self.seats - 1 - seat) / self.seats
    }

    pub fn rules(&self) -> Rules {
        Rules::from([("deck".to_owned(), serde_json::json!(self.cards.deck))])
    }

    pub fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        let solution = self.cards.categories.clone().map(|c| c.start + rng.below(c.len()) as u32);
        let mut owners = vec![self.seats as u32; self.cards.names.len()];
        let mut pile: Vec<u32> = (0..owners.len() as u32).collect();
        pile.retain(|card| !solution.contains(card));
        rng.shuffle(&mut pile);
        for (place, card) in pile.into_iter().enumerate() {
            owners[card as usize] = (place % self.seats) as u32;
        }
        owners
    }
}
