//! `dealer review`.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde::Serialize;

use super::options::TextOrJson;
use crate::{
    coach::{Coach, Finding, Review},
    console,
    contest::Contest,
    error::usage,
    journal::{Journal, Plan, read_plan},
    report::json::FORMAT,
    stats::Comparison,
    text::{printable, printable_lines, suggestion},
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder
    dir: PathBuf,
    /// The bot's name, as in the standings
    name: String,
    /// Review every game, however long that takes
    #[arg(long)]
    all: bool,
    /// Review a sample of so many games [default: up to 5000, as a few seconds allow]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    sample: Option<NonZeroUsize>,
    /// How the review is printed
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    name: &'a str,
    #[serde(flatten)]
    review: &'a Review,
}

pub fn execute(Args { dir, name, all, sample, format }: Args) -> Result<()> {
    let contest = Contest::new(read_plan(&dir)?)?;
    let entrant = find(&contest.plan, &name)?;
    let games = if all { Some(usize::MAX) } else { sample.map(NonZeroUsize::get) };
    let mut coach = Coach::for_one(&contest, entrant, games);
    let comparison = Comparison::read(&dir, &contest)?;
    let journal = Journal::read(&dir, &contest, |record| {
        if comparison.as_ref().is_none_or(|it| it.has_taken(&record)) {
            coach.offer(&record);
        }
        Ok(())
    })?;
    let (name, review) = (contest.name(entrant), &coach.review(&contest, &journal)?[entrant]);
    console::print(&match format {
        TextOrJson::Text => printable_lines(&text(&dir, name, review)) + "\n",
        TextOrJson::Json => {
            serde_json::to_string(&Document { format: FORMAT, name, review })? + "\n"
        }
    })
}

/// By its name, or else as it was given on the command line.
fn find(plan: &Plan, name: &str) -> Result<usize> {
    let names = plan.entrants.iter().map(|entrant| entrant.name.as_str());
    let found = names.clone().position(|other| other == name);
    found.or_else(|| plan.entrants.iter().position(|entrant| entrant.bot == name)).ok_or_else(
        || match plan.excluded.iter().find(|excluded| excluded.name == name) {
            Some(excluded) => usage!("{name} could not play: {}", printable(&excluded.reason)),
            None => usage!("this run has no bot `{name}`; {}", suggestion(name, names)),
        },
    )
}

fn text(dir: &Path, name: &str, review: &Review) -> String {
    let mut text = format!("Review of {name}\n\n{review}");
    if let Some(Finding { game, seat, .. }) = review.findings.first() {
        let dir = shell_words::quote(&dir.to_string_lossy()).into_owned();
        text +=
            &format!("\nTo see a game as the bot did: dealer replay {dir} {game} --seat {seat}\n");
    }
    text
}
