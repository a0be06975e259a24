//! Which game is played, by which rules, and on which deals.

use anyhow::Result;
use clap::value_parser;

use crate::{
    error::usage,
    games::{self, Game, Rules},
    seed::Seed,
};

const LARGEST_ON_THE_WIRE: i64 = i32::MAX as i64;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Game")]
pub struct GameOptions {
    #[arg(long, value_name = "NAME", help = games::help(""))]
    pub game: Option<String>,
    /// Set a rule; repeatable. `dealer games` lists them
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = parse_rule)]
    pub rules: Vec<(String, String)>,
    /// End each game after this many turns
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LARGEST_ON_THE_WIRE))]
    pub max_rounds: Option<u32>,
    /// Fixes the deals, the seating and the bots' own seeds [default: 128 random bits]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    pub seed: Option<String>,
}

impl GameOptions {
    /// The game, if one was named.
    pub fn named_game(&self) -> Result<Option<&'static dyn Game>> {
        self.game.as_deref().map(games::find).transpose()
    }

    pub fn rules(&self) -> Rules {
        self.rules.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()
    }

    pub fn seed_or_random(&self) -> Result<String> {
        match &self.seed {
            Some(seed) if seed.is_empty() => {
                Err(usage!("--seed is empty; leave it out for a random one"))
            }
            seed => seed.clone().map_or_else(Seed::random_text, Ok),
        }
    }
}

fn parse_rule(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').ok_or("write KEY=VALUE; `dealer games` lists the keys")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
