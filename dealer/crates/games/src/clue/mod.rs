//! Standard Clue, without the board.
//!
//! Cards and deals are numbered as in Deduction. A move is the three cards suggested, the card
//! shown, if any, or the three cards of an accusation, if any.

mod analysis;
mod critic;
mod drills;
mod keyboard;
mod referee;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dealer_common::{Result, files::TomlFile};
use dealer_protocol::clue::NAME;
use serde_json::Value;

use crate::{
    Game, Referee, RuleInfo, Rules, Setup,
    analysis::Analysis,
    arrays::{CardEncoder, Encoder},
    cards::{
        dealing::Dealing,
        deck::{self, DefaultDeck},
        referee::Position,
    },
    drills::Drills,
    keyboard::Keyboard,
    rules::switch,
    seed::SeededRng,
};

pub(crate) const DECK: DefaultDeck = [
    "Green,Mustard,Peacock,Plum,Scarlet,White",
    "Candlestick,Knife,Pipe,Revolver,Rope,Wrench",
    "Ballroom,Billiard Room,Conservatory,Dining Room,Hall,Kitchen,Library,Lounge,Study",
];

pub struct Clue;

impl Game for Clue {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "standard Clue: suggest, then accuse or pass; 1 to 18 seats with the default deck"
    }

    fn set_up(&self, seats: usize, rules: &Rules, rounds: Option<u32>) -> Result<Arc<dyn Setup>> {
        let dealing = Arc::new(Dealing::new(NAME, DECK, seats, rules, rounds)?);
        Ok(Arc::new(Settings { dealing, is_strict: switch(rules, "strict")? }))
    }

    fn rules(&self) -> Vec<RuleInfo> {
        let strict = "Speed Clue's rules: repeat no suggestion, accuse with no card that you have \
                      seen, and accuse once you have suggested the solution";
        vec![deck::rule(), RuleInfo::new("strict", "false", strict)]
    }

    fn rule_from_file(&self, _key: &str, file: &TomlFile) -> Result<Value> {
        deck::rule_from_file(file)
    }

    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        Some(Box::new(CardEncoder::for_clue()))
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
}

struct Settings {
    dealing: Arc<Dealing>,
    is_strict: bool,
}

impl Setup for Settings {
    fn max_rounds(&self) -> u32 {
        self.dealing.max_rounds
    }

    fn rules(&self) -> Rules {
        let mut rules = self.dealing.rules();
        rules.insert("strict".to_owned(), self.is_strict.into());
        rules
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        self.dealing.deal(rng)
    }

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        Position::referee(self.dealing.clone(), deal, referee::Suggestions::new(self.is_strict))
    }
}
