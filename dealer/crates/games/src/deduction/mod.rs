//! Deduction: Clue without the board.
//!
//! Cards are numbered from 0 in deck order. A deal lists each card's seat, with the number of seats
//! standing for the solution. A move is the three cards named, or the card shown, if any.

mod analysis;
mod deck;
mod drills;
mod keyboard;
pub(crate) mod notices;
mod referee;

use std::sync::Arc;

use dealer_common::{Result, files::TomlFile};
use dealer_example_players::deduction::BUILTINS;
use dealer_protocol::deduction::NAME;
use deck::Cards;
use serde_json::Value;

use crate::{
    Game, Referee, RuleInfo, Rules, Setup, analysis::Analysis, builtin::Builtin,
    cards::impossible_deal, drills::Drills, keyboard::Keyboard, rules::check_seats,
    seed::SeededRng,
};

pub struct Deduction;

impl Game for Deduction {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "Clue without the board; 1 to 18 seats with the default deck"
    }

    fn rules(&self) -> Vec<RuleInfo> {
        vec![RuleInfo {
            is_file: true,
            ..RuleInfo::new(
                "deck",
                "6 people, 6 weapons, 9 locations",
                "a TOML file with the lists person, weapon and location",
            )
        }]
    }

    fn rule_from_file(&self, _key: &str, file: &TomlFile) -> Result<Value> {
        Ok(serde_json::json!(Cards::from_file(file)?.deck))
    }

    fn builtins(&self) -> Vec<Builtin> {
        Builtin::list(BUILTINS)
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
        let cards = Cards::from_rule(rules.get("deck"))?;
        check_seats("deduction with this deck", seats, 1..=cards.names.len() - 3)?;
        let max_rounds = rounds.unwrap_or((seats * cards.names.len()) as u32);
        Ok(Arc::new(Settings { cards, seats, max_rounds }))
    }
}

struct Settings {
    cards: Cards,
    seats: usize,
    max_rounds: u32,
}

impl Settings {
    fn hand_size(&self, seat: usize) -> usize {
        (self.cards.names.len() - 3 + self.seats - 1 - seat) / self.seats
    }
}

impl Setup for Settings {
    fn max_rounds(&self) -> u32 {
        self.max_rounds
    }

    fn rules(&self) -> Rules {
        Rules::from([("deck".to_owned(), serde_json::json!(self.cards.deck))])
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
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

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        Ok(Box::new(referee::DeductionReferee::new(self, deal).ok_or_else(impossible_deal)?))
    }
}
