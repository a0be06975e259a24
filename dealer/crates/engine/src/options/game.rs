//! Which game is played, by which rules, and on which deals.

use std::path::Path;

use dealer_common::{Error, Result, bad_input, files::TomlFile, text::hex};
use dealer_games::{Game, Rules, SharedGame};
use dealer_results::{Cell, sides};
use serde_json::Value;

#[derive(Clone, Default)]
pub struct GameOptions {
    /// `None` for the default game, unless one-shot players choose another.
    pub game: Option<SharedGame>,
    /// Keys and values as the user typed them.
    pub rules: Vec<(String, String)>,
    pub max_rounds: Option<u32>,
    pub seed: Option<String>,
    /// The seats of each side, if the user has chosen them.
    pub sides: Option<Vec<Vec<usize>>>,
}

impl GameOptions {
    /// The rules for `game`, with the files that they name read.
    pub fn rules_for(&self, game: &dyn Game) -> Result<Rules> {
        let rules = self.rules.iter().map(|(key, value)| (key.clone(), value.as_str().into()));
        read_rule_files(game, rules.collect())
    }

    /// The sides that the user has chosen, or else those of `game`.
    pub fn sides_for(&self, game: &dyn Game) -> Option<Vec<Vec<usize>>> {
        self.sides.clone().or_else(|| game.sides())
    }

    /// The number of seats that the sides name, if there are any. A single side fits any table, so
    /// it gets the nearest size that the game allows.
    pub fn seats_of_sides(&self, game: &dyn Game) -> Option<usize> {
        let sides = self.sides_for(game)?;
        let named = sides::seat_count(&sides);
        let allowed = game.seats().filter(|_| sides.len() == 1);
        Some(allowed.map_or(named, |it| named.min(*it.end()).max(*it.start())))
    }

    /// The checked settings for a table of `seats`, with every default filled in.
    pub fn cell(&self, game: &dyn Game, seats: usize, rules: &Rules) -> Result<Cell> {
        // The number of seats is checked first, since a single side grows to that size.
        let setup = dealer_games::set_up(game, seats, rules, self.max_rounds)?;
        let sides = self.sides_for(game).map(|all| sides::fit(&all, seats)).transpose()?;
        Ok(Cell { seats, rules: setup.rules(), max_rounds: setup.chosen_max_rounds(), sides })
    }

    /// A random seed has 128 bits.
    pub fn seed_or_random(&self) -> Result<String> {
        match &self.seed {
            Some(seed) if seed.is_empty() => {
                Err(bad_input!("--seed is empty; leave it out for a random one"))
            }
            Some(seed) => Ok(seed.clone()),
            None => {
                let mut bytes = [0; 16];
                getrandom::fill(&mut bytes)
                    .map_err(|error| Error::Host(format!("cannot draw a seed: {error}")))?;
                Ok(hex(&bytes))
            }
        }
    }
}

/// Reads sides such as `0,2/1,3`. It does not check that they fit a table.
pub fn parse_sides(text: &str) -> Result<Vec<Vec<usize>>, &'static str> {
    let side = |side: &str| side.split(',').map(|seat| seat.trim().parse().ok()).collect();
    let sides: Option<_> = text.split('/').map(side).collect();
    sides.ok_or("write the seats of each side, counting from 0, as in 0,2/1,3")
}

/// Replaces the name of a file with what it holds, in each rule that takes one.
pub fn read_rule_files(game: &dyn Game, mut rules: Rules) -> Result<Rules> {
    for (key, value) in &mut rules {
        if let (true, Value::String(path)) = (dealer_games::check_rule(game, key)?.is_file, &value)
        {
            *value = game.rule_from_file(key, &TomlFile::open(Path::new(path))?)?;
        }
    }
    Ok(rules)
}
