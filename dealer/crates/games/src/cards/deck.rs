//! The cards of Deduction and Clue.

use std::ops::Range;

use dealer_common::{Result, bad_input, files::TomlFile, text::excerpt};
use dealer_protocol::{Name, deduction::Deck};
use serde::Deserialize;
use serde_json::Value;

use super::moves::find_name;
use crate::{RuleInfo, fault::Fault};

pub const CATEGORIES: [&str; 3] = ["person", "weapon", "location"];
pub const MAX_CARDS: usize = 256;

/// For each category, its cards with commas between them.
pub type DefaultDeck = [&'static str; 3];

pub fn rule() -> RuleInfo {
    let help = "a TOML file with the lists person, weapon and location";
    RuleInfo { is_file: true, ..RuleInfo::new("deck", "6 people, 6 weapons, 9 locations", help) }
}

pub fn rule_from_file(file: &TomlFile) -> Result<Value> {
    Ok(serde_json::json!(Cards::from_file(file)?.deck))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    person: Vec<String>,
    weapon: Vec<String>,
    location: Vec<String>,
}

/// A checked deck.
pub struct Cards {
    pub deck: Deck,
    /// In deck order.
    pub names: Vec<Name>,
    pub categories: [Range<u32>; 3],
}

impl Cards {
    pub fn from_file(file: &TomlFile) -> Result<Self> {
        Self::check(file.parse()?, &format!("the deck {}", file.name()))
    }

    /// Reads the deck from the rule's value, which holds the lists of cards, as it does in a run
    /// folder.
    pub fn from_rule(rule: Option<&Value>, default: DefaultDeck) -> Result<Self> {
        let Some(lists) = rule else {
            let [person, weapon, location] =
                default.map(|names| names.split(',').map(str::to_owned).collect());
            return Self::check(Lists { person, weapon, location }, "the default deck");
        };
        let lists = Lists::deserialize(lists).map_err(|error| bad_input!("bad deck: {error}"))?;
        Self::check(lists, "the deck")
    }

    /// `origin` names the deck in an error.
    fn check(Lists { person, weapon, location }: Lists, origin: &str) -> Result<Self> {
        let total = person.len() + weapon.len() + location.len();
        if total > MAX_CARDS {
            return Err(bad_input!(
                "{origin} has {total} cards, but at most {MAX_CARDS} are allowed"
            ));
        }
        let mut names: Vec<Name> = Vec::new();
        let mut categories = [0..0, 0..0, 0..0];
        for (index, texts) in [person, weapon, location].iter().enumerate() {
            if texts.is_empty() {
                return Err(bad_input!(
                    "{origin} has no `{}`; it needs at least one",
                    CATEGORIES[index]
                ));
            }
            categories[index] = names.len() as u32..(names.len() + texts.len()) as u32;
            for text in texts {
                let shown = excerpt(text.as_bytes(), 80);
                let name = text
                    .parse()
                    .map_err(|why| bad_input!("{origin} has the card `{shown}`: {why}"))?;
                if names.contains(&name) {
                    return Err(bad_input!("{origin} has `{shown}` twice; names must be unique"));
                }
                names.push(name);
            }
        }
        if total == 3 {
            return Err(bad_input!(
                "{origin} has only the three cards of the solution, and none to deal"
            ));
        }
        let [person, weapon, location] = categories
            .clone()
            .map(|cards| names[cards.start as usize..cards.end as usize].to_vec());
        Ok(Self { deck: Deck::new(person, weapon, location), names, categories })
    }

    /// The name of a card that is known to exist.
    pub fn name(&self, card: u32) -> Name {
        self.names[card as usize]
    }

    /// Finds the number of a card. The expected `category` is searched first, because that is
    /// faster.
    pub fn find(&self, category: usize, name: &str) -> Result<u32, Fault> {
        let usual = self.categories[category].clone().find(|&it| self.names[it as usize] == name);
        usual.map_or_else(|| find_name(&self.names, name, "card"), Ok)
    }

    /// The card's name, or "card N" if there is no such card.
    pub fn label(&self, card: u32) -> String {
        self.names.get(card as usize).map_or_else(|| format!("card {card}"), Name::to_string)
    }
}
