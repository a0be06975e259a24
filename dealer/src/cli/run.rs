//! `dealer GAMES BOT…`: everyone at one table.

use anyhow::Result;

use super::{one_table::Seated, options::RunOptions, outcome};
use crate::{
    error::usage,
    players::human::Terminal,
    report::Format,
    schedule::{Design, MOST_GAMES},
};

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play
    #[arg(allow_negative_numbers = true)]
    games: String,
    /// A file, a folder, a quoted command, builtin:naive, human, oneshot:BOT or NAME=BOT
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Seat the bots in the order given in every game
    #[arg(long)]
    fixed_seats: bool,
    /// Play only game N of the run that these options describe
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    only: Option<u32>,
    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(Args { games, bots, fixed_seats, only, options }: Args) -> Result<()> {
    let games = match games.replace(['_', ','], "").parse() {
        Ok(games @ 1..=MOST_GAMES) => games,
        _ => {
            return Err(usage!(
                "the number of games must be from 1 to {MOST_GAMES}, not `{games}`"
            ));
        }
    };
    if bots.is_empty() {
        return Err(usage!(
            "no bots were given; try `dealer {games} builtin:naive builtin:random`"
        ));
    }
    if options.output.format == Format::Text {
        Terminal::use_stdout();
    }
    let seated = Seated::new(&bots, Design::OneTable { games, fixed_seats }, &options)?;
    let mut commentary =
        seated.commentary(Some(only.map_or(seated.contest.games_in_shard(), |_| 1)));
    commentary.progress_bar &=
        seated.contest.plan.entrants.iter().all(|entrant| entrant.bot != "human");
    let (contest, conclusion) = seated.play(only, &commentary, None)?;
    outcome::print_standings(&contest, conclusion, options.output.format)
}
