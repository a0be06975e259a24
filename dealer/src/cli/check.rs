//! `dealer check`.

use std::path::PathBuf;

use anyhow::Result;

use super::options::{TextOrJson, hide};
use crate::{
    bots::{self, Conditions},
    check::{Examination, recording},
    console,
    error::Failed,
    games,
    intake::Builder,
    options::{GameOptions, LimitOptions},
    text::printable,
    tournament::{Grid, Settings},
};

#[derive(clap::Args)]
#[command(mut_args(hide(&["no_bench"])))]
#[command(mut_arg("game", |arg| arg.help(games::help("those that the bot names, or else "))))]
#[command(mut_arg("seed", |arg| arg.help(SEED_HELP)))]
pub struct Args {
    /// A file, a folder, a zip, a quoted command or oneshot:BOT
    bot: String,
    /// Take the game, rules, seats and limits from a tournament file; options overrule it
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
    /// The size of the table, or several with commas between them [default: 3]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    seats: Vec<usize>,
    /// Write the messages that led to the first fault, for `dealer feed`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

const SEED_HELP: &str = "Deals other games [default: the same ones every time]";

pub fn execute(args: Args) -> Result<()> {
    let mut settings = match &args.tournament {
        Some(file) => Settings::read(file)?,
        None => Settings { grids: vec![Grid::default()], ..Settings::default() },
    };
    // The bot must not be shown the deals on which it will be graded.
    settings.game.seed = None;
    settings.overlay(&args.game, &args.limits, &args.seats);
    Examination::check_settings(&settings)?;
    args.save.as_deref().map(recording::require_new).transpose()?;
    let limits = settings.limits.limits(args.tournament.is_some())?;
    let builder = Builder::new(&limits, args.tournament.as_deref().as_slice())?;
    let contender = bots::resolve(&args.bot, &builder)?;
    let conditions = Conditions { limits: &limits, sandbox: builder.sandbox };
    let bot_may_choose = args.tournament.is_none();
    let verdict =
        Examination { settings: &settings, conditions, bot_may_choose }.examine(contender)?;

    console::print(&match args.format {
        TextOrJson::Text => verdict.text(),
        TextOrJson::Json => format!("{}\n", verdict.json()),
    })?;
    match (&verdict.recording, &args.save) {
        (Some(recording), Some(file)) => {
            recording::save(file, recording)?;
            let command = shell_words::join(["dealer", "feed", &file.to_string_lossy(), &args.bot]);
            console::note(&format!("To see the first fault again: {}", printable(&command)));
        }
        (Some(_), None) if args.format == TextOrJson::Text => {
            console::note("To keep the messages that led to the first fault, add --save FILE.");
        }
        (None, Some(_)) => console::note("No game had a fault, so nothing was saved."),
        (_, None) => {}
    }
    if verdict.passed() { Ok(()) } else { Err(Failed.into()) }
}
