//! Generalized Clue.
//!
//! A deal lists the seat of each card from 1 on, with the number of seats standing for the
//! solution. A move is the seat asked followed by the cards; or the number of seats followed by the
//! cards guessed; or the card shown, if any.

mod analysis;
mod drills;
mod keyboard;
mod referee;

use std::sync::Arc;

use dealer_common::{Result, bad_input};
use dealer_protocol::cluedo::NAME;
use dealer_sdk::rules::cluedo::MAX_CARDS;

use crate::{
    Game, Referee, RuleInfo, Rules, Setup,
    analysis::Analysis,
    arrays::{CluedoEncoder, Encoder},
    cards::impossible_deal,
    drills::Drills,
    keyboard::Keyboard,
    rules::{check_seats, positive},
    seed::SeededRng,
};

pub struct Cluedo;

impl Game for Cluedo {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "Generalized Clue: numbered cards, questions of any length, one guess each; 2 to 32 seats"
    }

    fn rules(&self) -> Vec<RuleInfo> {
        vec![
            RuleInfo::new("cards_per_player", "5", "the size of each hand"),
            RuleInfo::new("hidden", "3", "cards in the solution"),
        ]
    }

    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        Some(Box::new(CluedoEncoder::default()))
    }

    fn analysis(&self) -> &dyn Analysis {
        self
    }

    fn drills(&self) -> &dyn Drills {
        self
    }

    fn keyboard(&self) -> &dyn Keyboard {
        self
    }

    fn set_up(&self, seats: usize, rules: &Rules, rounds: Option<u32>) -> Result<Arc<dyn Setup>> {
        check_seats(NAME, seats, 2..=32)?;
        let cards_per_player = positive(rules, "cards_per_player", 5)?;
        let hidden = positive(rules, "hidden", 3)?;
        let cards = seats * cards_per_player + hidden;
        if cards > MAX_CARDS {
            return Err(bad_input!(
                "{seats} seats × {cards_per_player} cards_per_player + {hidden} hidden makes \
                 {cards} cards, but at most {MAX_CARDS} are allowed"
            ));
        }
        let max_rounds = rounds.unwrap_or((seats * cards) as u32);
        Ok(Arc::new(Settings { seats, cards_per_player, hidden, max_rounds }))
    }
}

struct Settings {
    seats: usize,
    cards_per_player: usize,
    hidden: usize,
    max_rounds: u32,
}

impl Settings {
    /// The deal in which the cards lie in order.
    fn unshuffled(&self) -> Vec<u32> {
        let cards = self.seats * self.cards_per_player + self.hidden;
        (0..cards).map(|card| (card / self.cards_per_player).min(self.seats) as u32).collect()
    }
}

impl Setup for Settings {
    fn max_rounds(&self) -> u32 {
        self.max_rounds
    }

    fn rules(&self) -> Rules {
        Rules::from([
            ("cards_per_player".to_owned(), self.cards_per_player.into()),
            ("hidden".to_owned(), self.hidden.into()),
        ])
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        let mut owners = self.unshuffled();
        rng.shuffle(&mut owners);
        owners
    }

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        let mut sorted = deal.to_vec();
        sorted.sort_unstable();
        if sorted != self.unshuffled() {
            return Err(impossible_deal());
        }
        Ok(Box::new(referee::CluedoReferee::new(self, deal)))
    }
}
