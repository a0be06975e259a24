//! `dealer new`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dealer_classroom::starters::Language;
use dealer_common::{bad_input, shell, text::printable_lines};
use dealer_engine::{
    Runtime,
    referee::{GameFinder, is_outside, starter},
};
use dealer_games::outside::AnyGame;
use dealer_process::script::on_path;

use crate::{args::game_help, console};

const MAX_SEATS_SHOWN: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// python, rust, javascript, java, c, cpp or go; or `referee`, for a game of your own
    language: String,
    /// The folder to write; no file in it is ever replaced
    dir: PathBuf,
    #[arg(long, value_name = "NAME", help = game_help(""))]
    game: Option<String>,
}

pub fn execute(Args { language, dir, game }: Args, runtime: &Runtime) -> Result<()> {
    if language.eq_ignore_ascii_case("referee") {
        return match game {
            Some(_) => {
                Err(bad_input!("a new referee is a game of its own; leave out --game").into())
            }
            None => write_referee(&dir),
        };
    }
    let language = Language::find(&language)?;
    let (finder, named) = (GameFinder::new(runtime), game.as_deref());
    let game = named.map_or(Ok(dealer_games::default_game()), |name| finder.find(name))?;
    let referee = named.filter(|_| is_outside(&*game));
    match referee {
        Some(_) => language.write_starter(&AnyGame::for_starters(), &dir)?,
        None => language.write_starter(&*game, &dir)?,
    }

    // With `./`, no folder is mistaken for a program, an option or `human`.
    let is_explicit = dir.starts_with(".") || dir.starts_with("..");
    let folder = if is_explicit { dir.clone() } else { Path::new(".").join(&dir) };
    let folder = folder.to_string_lossy();
    let bot = shell::quote(&folder);
    let is_default = game.name() == dealer_games::default_game().name();
    let option = if is_default { String::new() } else { format!(" --game {}", game.name()) };
    let advice = match referee.map(shell::quote) {
        None => format!(
            "Play it:   dealer 100 {bot} builtin:naive{option}\n\
             Check it:  dealer check {bot}\n\
             Then beat builtin:logic, and builtin:expert."
        ),
        Some(referee) => {
            let seats = game.seats().map_or(2, |seats| *seats.start()).clamp(1, MAX_SEATS_SHOWN);
            let others = " builtin:random".repeat(seats - 1);
            format!(
                "Play it:   dealer 100 {bot}{others} --game {referee}\n\
                 Check it:  dealer check {bot} --game {referee}"
            )
        }
    };
    let text = format!(
        "Wrote a {} bot for {}. Your ideas go in {}.\n\n{advice}",
        language.name,
        game.name(),
        dir.join(language.main_file).display(),
    );
    console::print(&(printable_lines(&text) + "\n"))?;
    if on_path(language.tool).is_none() {
        console::warn(&format!("this bot needs `{}`, which is not installed", language.tool));
    }
    Ok(())
}

fn write_referee(dir: &Path) -> Result<()> {
    starter::write(dir)?;
    let file = Path::new(".").join(dir).join(starter::MAIN_FILE).components().collect::<PathBuf>();
    let file = file.to_string_lossy();
    let referee = shell::quote(&file);
    let text = format!(
        "Wrote a referee for a small game. Your rules go in {file}; README.md beside it says how.\n\n\
         Check it:     dealer check-referee {referee}\n\
         Play it:      dealer play --game {referee}\n\
         Write a bot:  dealer new python my-bot --game {referee}"
    );
    Ok(console::print(&(printable_lines(&text) + "\n"))?)
}
