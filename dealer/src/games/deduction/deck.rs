//! The cards of Deduction.

use std::{ops::Range, path::Path};

use anyhow::Result;
use dealer_protocol::{Name, deduction::Deck};
use serde::Deserialize;
use serde_json::Value;

use crate::{error::usage, files::TomlFile, text::excerpt};

pub const CATEGORIES: [&str; 3] = ["person", "weapon", "location"];
pub const MOST_CARDS: usize = 256;

const PEOPLE: &str = "Benson,Galles,Jung,Pacheco,Rollins,Wolber";
const WEAPONS: &str = "Laptop,Smartphone,Router,Cable,Monitor,Keyboard";
const LOCATIONS: &str = "Kudlick Room,Laptop Lab,Library,CS Office,Dean's Office,K Hall,Harney Hallway,Lone Mountain,UC";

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
    /// From the name of a file, or from the lists themselves as a run folder keeps them.
    pub fn from_rule(rule: Option<&Value>) -> Result<Self> {
        let (origin, lists) = match rule {
            None => {
                let [person, weapon, location] = [PEOPLE, WEAPONS, LOCATIONS]
                    .map(|names| names.split(',').map(str::to_owned).collect());
                ("the default deck".to_owned(), Lists { person, weapon, location })
            }
            Some(Value::String(path)) => {
                (format!("the deck {path}"), TomlFile::open(Path::new(path))?.parse()?)
            }
            Some(lists) => {
                let lists = Lists::deserialize(lists);
                ("the deck".to_owned(), lists.map_err(|error| usage!("bad deck: {error}"))?)
            }
        };
        Self::check(lists).map_err(|problem| usage!("{origin} {problem}"))
    }

    fn check(Lists { person, weapon, location }: Lists) -> Result<Self, String> {
        let total = person.len() + weapon.len() + location.len();
        if total > MOST_CARDS {
            return Err(format!("has {total} cards, but at most {MOST_CARDS} are allowed"));
        }
        let mut names: Vec<Name> = Vec::new();
        let mut categories = [0..0, 0..0, 0..0];
        for (index, texts) in [person, weapon, location].iter().enumerate() {
            if texts.is_empty() {
                return Err(format!("has no `{}`; it needs at least one", CATEGORIES[index]));
            }
            categories[index] = names.len() as u32..(names.len() + texts.len()) as u32;
            for text in texts {
                let shown = excerpt(text.as_bytes(), 80);
                let name = text.parse().map_err(|why| format!("has the card `{shown}`: {why}"))?;
                if names.contains(&name) {
                    return Err(format!("has `{shown}` twice; names must be unique"));
                }
                names.push(name);
            }
        }
        if total == 3 {
            return Err("has only the three cards of the solution, and none to deal".to_owned());
        }
        let [person, weapon, location] = categories
            .clone()
            .map(|cards| names[cards.start as usize..cards.end as usize].to_vec());
        Ok(Self { deck: Deck::new(person, weapon, location), names, categories })
    }

    /// For a card that is known to exist.
    pub fn name(&self, card: u32) -> Name {
        self.names[card as usize]
    }

    /// For any number.
    pub fn label(&self, card: u32) -> String {
        self.names.get(card as usize).map_or_else(|| format!("card {card}"), Name::to_string)
    }
}
