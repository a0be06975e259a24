//! `dealer new`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dealer_common::{shell, text::printable_lines};
use dealer_process::script::on_path;
use dealer_submissions::starters::Language;

use crate::{args::game_help, console};

#[derive(clap::Args)]
pub struct Args {
    /// python, rust, javascript, java, c, cpp or go
    language: String,
    /// The folder to write; no file in it is ever replaced
    dir: PathBuf,
    #[arg(long, value_name = "NAME", help = game_help(""))]
    game: Option<String>,
}

pub fn execute(Args { language, dir, game }: Args) -> Result<()> {
    let language = Language::find(&language)?;
    let game = game.as_deref().map_or(Ok(dealer_games::default_game()), dealer_games::find)?;
    language.write_starter(&*game, &dir)?;

    // With `./`, no folder is mistaken for a program, an option or `human`.
    let is_explicit = dir.starts_with(".") || dir.starts_with("..");
    let folder = if is_explicit { dir.clone() } else { Path::new(".").join(&dir) };
    let folder = folder.to_string_lossy();
    let bot = shell::quote(&folder);
    let is_default = game.name() == dealer_games::default_game().name();
    let option = if is_default { String::new() } else { format!(" --game {}", game.name()) };
    let text = format!(
        "Wrote a {} bot for {}. Your ideas go in {}.\n\n\
         Play it:   dealer 100 {bot} builtin:naive{option}\n\
         Check it:  dealer check {bot}\n\
         Then beat builtin:logic, and builtin:expert.",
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
