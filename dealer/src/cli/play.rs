//! `dealer play`: one game, with people at the table.

use anyhow::Result;

use super::{
    one_table::Seated,
    options::{RunOptions, hide},
    outcome,
};
use crate::{
    games::{
        self, GAMES,
        keyboard::{Prompter, number_in, until_valid},
    },
    players::human::Terminal,
    report::Format,
    schedule::Design,
    text::list,
};

/// More than any game takes.
const MOST_SEATS: usize = 256;

#[derive(clap::Args)]
#[command(mut_args(hide(&["shard", "jobs", "no_bench"])))]
pub struct Args {
    /// Whom to play against; `human` or NAME=human for each person, if there are several
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// The computer players, when no BOT is given
    #[arg(long, value_name = "BOT", default_value = "builtin:logic", conflicts_with = "bots")]
    against: String,
    /// Sit in the order given, people first unless they are named
    #[arg(long)]
    fixed_seats: bool,
    // A fault's message ends with this command and `--only 1`, to play the game again.
    #[arg(long, hide = true, value_parser = clap::value_parser!(u32).range(1..=1))]
    only: Option<u32>,
    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(Args { mut bots, against, fixed_seats, only, options }: Args) -> Result<()> {
    let format = options.output.format;
    if format == Format::Text {
        Terminal::use_stdout();
    }
    if bots.is_empty() {
        bots = ask_who_plays(&against, &options)?;
    } else if !bots.iter().any(|bot| bot.split_once('=').map_or(&**bot, |(_, bot)| bot) == "human")
    {
        bots.insert(0, "human".to_owned());
    }
    let seated = Seated::new(&bots, Design::OneTable { games: 1, fixed_seats }, &options)?;
    let seats = seated.contest.fixture(1).seats.into_iter().enumerate();
    let seats = seats.map(|(seat, entrant)| format!("{seat} {}", seated.contest.name(entrant)));
    // A screen that has gone shows at the first question.
    let _ = Terminal.show(&format!("Seats: {}. Type `quit` to leave.", list(seats)));
    let commentary = seated.commentary(Some(1));
    let (contest, conclusion) = seated.play(only, &commentary, None)?;
    if format != Format::Text {
        return outcome::print_standings(&contest, conclusion, format);
    }
    conclusion.status()?;
    Terminal.show(&format!("Seed: {}", contest.plan.seed))
}

fn ask_who_plays(computer: &str, options: &RunOptions) -> Result<Vec<String>> {
    let (game, rules) = (options.game.named_game()?.unwrap_or(GAMES[0]), options.game.rules());
    let set_up = |seats| games::set_up(game, seats, &rules, options.game.max_rounds);
    let fewest = if set_up(1).is_ok() { 1 } else { set_up(2).map(|_| 2)? };
    let most = (fewest..=MOST_SEATS).take_while(|&seats| set_up(seats).is_ok()).last();
    let most = most.unwrap_or(fewest);

    let ask = |kind: &str, least: usize, most: usize| {
        let prompt = format!("How many {kind} players ({least}-{most})? ");
        until_valid(&mut Terminal, &prompt, |typed| number_in(typed, least..=most))
    };
    let computers = ask("computer", 0, most - 1)?;
    let mut bots = match ask("human", fewest.saturating_sub(computers), most - computers)? {
        1 => vec!["human".to_owned()],
        people => (1..=people).map(|person| format!("player{person}=human")).collect(),
    };
    bots.extend(vec![computer.to_owned(); computers]);
    Ok(bots)
}
