//! `dealer ladder set`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use dealer_classroom::read_roster;
use dealer_common::{
    bad_input,
    files::{Sheet, read_text},
    text::{count, printable},
};
use dealer_engine::{
    Runtime,
    ladder::{replace_provided, replace_referee},
    options::TimeLimit,
    referee::GameFinder,
};
use dealer_results::ladder::{Ladder, Time, describe_extension, format_time, parse_time};

use super::{
    WHO,
    roster::{self, ChoiceArgs},
};
use crate::{args::ProvidedArgs, console};

const MAX_TEXT_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A ladder's folder
    dir: PathBuf,
    /// When uploads close and the standings freeze: "2026-12-01 23:59 +01:00", `now` or `none`
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,
    /// Give one student, team or bot a later deadline, or `none` to take it back; repeatable
    #[arg(long, value_name = "NAME=TIME")]
    extend: Vec<String>,
    /// The class list: a CSV or .xlsx file with name, id, email and team, or the course site's own
    /// sheet. The team's column may be `Team name` or `Project group`; `none`, `TBD` or `-` is no team
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// Only show what the roster would change, and set nothing
    #[arg(long, requires = "roster")]
    dry_run: bool,
    /// Go back to the roster before the latest one, with its teams and bots
    #[arg(long, conflicts_with = "roster")]
    undo_roster: bool,
    /// A new version of the referee. The games that it judges otherwise stop counting
    #[arg(long, value_name = "REFEREE")]
    game: Option<String>,
    /// Stop `dealer serve` from playing rated games
    #[arg(long, conflicts_with = "resume")]
    pause: bool,
    /// Let it play again
    #[arg(long)]
    resume: bool,
    /// Let classmates see the names of each other's bots on the site
    #[arg(long, conflicts_with = "aliases")]
    names: bool,
    /// Let them see only aliases, as they do at first
    #[arg(long)]
    aliases: bool,
    /// A file with your own text for the site's first page
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
    /// How many games a version has before `dealer serve` rests, and before it can be marked
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games_per_bot: Option<u32>,
    #[command(flatten)]
    provided: ProvidedArgs,
}

pub fn execute(args: Args, runtime: &Runtime) -> Result<()> {
    let mut ladder = Ladder::open(&args.dir)?;
    let deadline = args.deadline.as_deref().map(time_or_none).transpose()?;
    let extensions = args.extend.iter().map(|text| extension(text)).collect::<Result<Vec<_>>>()?;
    let timeout = ladder.plan().referee.as_ref().map(|referee| TimeLimit(referee.timeout_ms));
    let game = args.game.map(|name| GameFinder { runtime, timeout }.find(&name)).transpose()?;
    let text = args.text.map(|file| read_text(&file, MAX_TEXT_BYTES)).transpose()?;
    if let Some(file) = &args.roster {
        let roster = read_roster(&Sheet::read(file, runtime.monitor())?)?;
        args.choices.load(&ladder, &roster.students, args.dry_run)?;
    }
    if args.dry_run {
        return Ok(());
    }
    if args.undo_roster {
        roster::show(&ladder.undo_roster()?);
        ladder.log_change(WHO, "undid the latest roster")?;
    }
    if let Some(text) = text {
        ladder.set_course_text(&text)?;
        ladder.log_change(WHO, "changed the first page's text")?;
    }
    let class_deadline = deadline.unwrap_or(ladder.settings()?.deadline);
    for (name, time) in &extensions {
        if time.zip(class_deadline).is_some_and(|(own, all)| own <= all) {
            return Err(bad_input!(
                "the time for {} is not later than the class's deadline",
                printable(name)
            )
            .into());
        }
    }
    ladder.extend(&extensions)?;
    for (name, time) in &extensions {
        ladder.log_change(WHO, &describe_extension(name, *time))?;
    }
    let provided = args.provided.options();
    if !provided.is_empty() {
        let has_changed;
        (ladder, has_changed) = replace_provided(ladder, &provided, runtime)?;
        if has_changed {
            ladder.log_change(WHO, "changed the provided files")?;
        }
        console::note(match has_changed {
            true => {
                "Each bot is built with the new files before it next plays. The games so far still count."
            }
            false => {
                "The files that bots get are as before. The site's starter has any stub among them."
            }
        });
    }
    if let Some(game) = game {
        console::enable_progress_bar();
        let void;
        (ladder, void) = replace_referee(ladder, game, runtime)?;
        ladder.log_change(WHO, "replaced the referee")?;
        console::note(&match void {
            0 => "The new referee judges every game as before.".to_owned(),
            _ => format!(
                "The new referee judges {} otherwise. Those no longer count, and are played again.",
                count(void, "game")
            ),
        });
    }
    let earlier = ladder.settings()?;
    let settings = ladder.change_settings(|settings| {
        settings.aliases = (settings.aliases || args.aliases) && !args.names;
        settings.deadline = class_deadline;
        settings.paused = (settings.paused || args.pause) && !args.resume;
        settings.games_per_bot = args.games_per_bot.unwrap_or(settings.games_per_bot);
    })?;
    for change in settings.changes_since(&earlier) {
        ladder.log_change(WHO, &change)?;
    }
    Ok(console::print(&describe(&ladder)?)?)
}

fn time_or_none(text: &str) -> Result<Option<Time>> {
    Ok((!text.trim().eq_ignore_ascii_case("none")).then(|| parse_time(text)).transpose()?)
}

fn extension(text: &str) -> Result<(String, Option<Time>)> {
    let (name, time) = text.rsplit_once('=').ok_or_else(|| {
        bad_input!("--extend takes NAME=TIME, such as \"Ada Byron=2026-12-03 23:59 +01:00\"")
    })?;
    Ok((name.trim().to_owned(), time_or_none(time)?))
}

fn describe(ladder: &Ladder) -> Result<String> {
    let settings = ladder.settings()?;
    let mut text = format!(
        "Deadline:  {}{}\n",
        settings.deadline.map_or("none".to_owned(), format_time),
        if settings.is_frozen() { ", so the standings are frozen" } else { "" },
    );
    for person in ladder.extensions()? {
        let time = person.extension.map(format_time).unwrap_or_default();
        text += &format!("Extended:  {time} for {}\n", printable(&person.details().label()));
    }
    let site = match settings.paused {
        true => "paused".to_owned(),
        false => format!("plays, and rests at {} a version", count(settings.games_per_bot, "game")),
    };
    let shown = if settings.aliases { "aliases" } else { "names" };
    Ok(text
        + &format!(
            "Roster:    {}\nThe site:  {site}\nIt shows:  {shown} to classmates\n",
            count(ladder.roster()?.len(), "student")
        ))
}
