//! Deduction: Clue without the board.
//!
//! A move is the three cards named, or the card shown, if any, numbered from 0 in deck order.

pub(crate) mod analysis;
mod drills;
pub(crate) mod keyboard;
mod referee;

use std::sync::Arc;

use dealer_common::{Result, files::TomlFile};
use dealer_protocol::deduction::NAME;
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
    seed::SeededRng,
};

pub(crate) const DECK: DefaultDeck = [
    "Benson,Galles,Jung,Pacheco,Rollins,Wolber",
    "Laptop,Smartphone,Router,Cable,Monitor,Keyboard",
    "Kudlick Room,Laptop Lab,Library,CS Office,Dean's Office,K Hall,Harney Hallway,Lone Mountain,UC",
];

pub struct Deduction;

impl Game for Deduction {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "Clue without the board; 1 to 18 seats with the default deck"
    }

    fn rules(&self) -> Vec<RuleInfo> {
        vec![deck::rule()]
    }

    fn rule_from_file(&self, _key: &str, file: &TomlFile) -> Result<Value> {
        deck::rule_from_file(file)
    }

    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        Some(Box::new(CardEncoder::default()))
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
        Ok(Arc::new(Settings(Arc::new(Dealing::new(NAME, DECK, seats, rules, rounds)?))))
    }
}

struct Settings(Arc<Dealing>);

impl Setup for Settings {
    fn max_rounds(&self) -> u32 {
        self.0.max_rounds
    }

    fn rules(&self) -> Rules {
        self.0.rules()
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        self.0.deal(rng)
    }

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        Position::referee(self.0.clone(), deal, referee::Accusations)
    }
}
