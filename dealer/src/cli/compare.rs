//! `dealer compare`.

use anyhow::Result;
use clap::value_parser;

use super::{
    one_table::Seated,
    options::{RunOptions, hide},
    outcome,
};
use crate::{
    error::usage,
    schedule::{Design, MOST_GAMES},
    stats::Comparison,
};

#[derive(clap::Args)]
#[command(mut_args(hide(&["shard"])))]
pub struct Args {
    /// The bot with the change
    new: String,
    /// The bot without it
    old: String,
    /// The size of the table [default: the two, and each --against]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..))]
    seats: Option<u8>,
    /// Who fills the other seats; repeatable
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// Call the two equal once their mean scores are shown to be closer than this
    #[arg(long, value_name = "SCORE", default_value_t = 0.02)]
    margin: f64,
    /// Give up, undecided, after so many games
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(2..=i64::from(MOST_GAMES)))]
    max_games: u32,
    /// Play only game N of the comparison that these options describe
    #[arg(long, value_name = "N")]
    only: Option<u32>,
    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(
    Args { new, old, seats, against, margin, max_games, only, options }: Args,
) -> Result<()> {
    if !(0.0..1.0).contains(&margin) {
        return Err(usage!("--margin is a difference in score, from 0 to below 1, such as 0.02"));
    }
    if options.folder.shard.is_some() {
        return Err(usage!("a comparison cannot be sharded, since it takes its games in order"));
    }
    let others = seats.map_or(against.len(), |seats| usize::from(seats) - 2);
    if others < against.len() {
        return Err(usage!("too few --seats for NEW, OLD and {} more", against.len()));
    }
    if others > 0 && against.is_empty() {
        return Err(usage!("say who fills the other seats, such as --against builtin:naive"));
    }
    let specs: Vec<String> =
        [new, old].into_iter().chain(against.into_iter().cycle().take(others)).collect();

    let mut comparison = Comparison::new(specs.len(), margin);
    let mut judge = |record: &_| comparison.offer(record);
    let design = Design::Paired { games: max_games / 2 * 2, margin };
    let seated = Seated::new(&specs, design, &options)?;
    let commentary = seated.commentary(None);
    let (contest, conclusion) = seated.play(only, &commentary, Some(&mut judge))?;
    let format = options.output.format;
    if only.is_some() {
        return outcome::print_standings(&contest, conclusion, format);
    }
    outcome::print_comparison(&contest, comparison, &conclusion, format)
}
