//! `dealer ladder set`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use dealer_classroom::read_roster;
use dealer_common::{Monitor, files::Sheet, text::count};
use dealer_results::ladder::{Ladder, format_time, parse_time};

use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// A ladder's folder
    dir: PathBuf,
    /// When uploads close and the standings freeze: "2026-12-01 23:59 +01:00", `now` or `none`
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,
    /// The class list: a CSV with name, id, email and team, or the course site's own sheet
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Stop `dealer serve` from playing rated games
    #[arg(long, conflicts_with = "resume")]
    pause: bool,
    /// Let it play again
    #[arg(long)]
    resume: bool,
    /// `dealer serve` slows down once every version has this many games
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games_per_bot: Option<u32>,
}

pub fn execute(
    Args { dir, deadline, roster, pause, resume, games_per_bot }: Args,
    monitor: &Monitor,
) -> Result<()> {
    let ladder = Ladder::open(&dir)?;
    let read = |text: String| {
        (!text.trim().eq_ignore_ascii_case("none")).then(|| parse_time(&text)).transpose()
    };
    let deadline = deadline.map(read).transpose()?;
    if let Some(file) = roster {
        ladder.set_roster(&read_roster(&Sheet::read(&file, monitor)?)?.students)?;
    }
    let settings = ladder.change_settings(|settings| {
        settings.deadline = deadline.unwrap_or(settings.deadline);
        settings.paused = (settings.paused || pause) && !resume;
        settings.games_per_bot = games_per_bot.unwrap_or(settings.games_per_bot);
    })?;
    Ok(console::print(&format!(
        "Deadline:  {}{}\nRoster:    {}\nThe site:  {}\n",
        settings.deadline.map_or("none".to_owned(), format_time),
        if settings.is_frozen() { ", so the standings are frozen" } else { "" },
        count(ladder.roster()?.len(), "student"),
        match settings.paused {
            true => "paused".to_owned(),
            false => format!(
                "plays, and slows down at {} a version",
                count(settings.games_per_bot, "game")
            ),
        },
    ))?)
}
