//! `dealer GAMES BOT…`: everyone at one table.

use anyhow::Result;
use dealer_common::bad_input;
use dealer_engine::{Runtime, runner::After};
use dealer_results::schedule::{Design, MAX_GAMES};

use crate::{
    args::{FormatArg, RunArgs},
    keyboard::Terminal,
    outcome,
    reporter::{Reporter, same_command},
};

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play
    #[arg(allow_negative_numbers = true)]
    games: String,
    /// A file, a folder, a quoted command, builtin:naive, human, oneshot:BOT, speedclue:BOT or NAME=BOT
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Seat the bots in the order given in every game
    #[arg(long)]
    fixed_seats: bool,
    /// Play only game N of the run that these options describe
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    only: Option<u32>,
    /// With --only: if this bot does not forfeit, try again after it has played these games
    #[arg(long, value_name = "NAME=GAMES", requires = "only")]
    after: Option<After>,
    #[command(flatten)]
    options: RunArgs,
}

pub fn execute(
    Args { games, bots, fixed_seats, only, after, options }: Args,
    runtime: &Runtime,
) -> Result<()> {
    let games = match games.replace(['_', ','], "").parse() {
        Ok(games @ 1..=MAX_GAMES) => games,
        _ => {
            return Err(bad_input!(
                "the number of games must be from 1 to {MAX_GAMES}, not `{games}`"
            )
            .into());
        }
    };
    if bots.is_empty() {
        return Err(bad_input!(
            "no bots were given; try `dealer {games} builtin:random builtin:random`"
        )
        .into());
    }
    if options.output.format == FormatArg::Text {
        Terminal::use_stdout();
    }
    let mut run =
        options.single_table(runtime, bots, Design::OneTable { games, fixed_seats }, only)?;
    run.rerun.after = after;
    let lines = only.map_or(run.config.games_in_shard(), |_| 1);
    let again = same_command(&run.config.plan.seed);
    let conclusion = Reporter::new(&options.output, Some(lines), again).play(run)?;
    outcome::print_standings(&conclusion, options.output.format)
}
