//! What is printed and written when a run ends.

use std::path::Path;

use anyhow::Result;

use crate::{
    console,
    contest::Contest,
    report::{self, Format, html},
    run::Conclusion,
    schedule::Design,
    stats::{Comparison, Summary},
};

/// Prints totals without ratings, and fails if the run was interrupted.
pub fn print_standings(contest: &Contest, conclusion: Conclusion, format: Format) -> Result<()> {
    let status = conclusion.status();
    console::print(&report::standings(format, contest, &Summary::of_totals(conclusion.standings)))?;
    if format == Format::Classic {
        console::note(&format!("Seed: {}", contest.plan.seed));
    }
    status
}

/// As [`print_standings`], with the verdict.
pub fn print_comparison(
    contest: &Contest,
    comparison: Comparison,
    conclusion: &Conclusion,
    format: Format,
) -> Result<()> {
    let summary = Summary::of_comparison(comparison);
    console::print(&report::standings(format, contest, &summary)).and(conclusion.status())
}

/// Writes a run folder's reports and prints its standings.
pub fn publish(dir: &Path, contest: &Contest, format: Format, page: &html::Options) -> Result<()> {
    let summary = report::files::write_all(dir, contest, page)?;
    console::print(&report::standings(format, contest, &summary))?;
    let (played, total, shown) = (summary.standings.games, contest.schedule.total(), dir.display());
    if let Some(shard) = contest.plan.shard.filter(|shard| shard.count > 1) {
        console::note(&format!("This is only shard {shard}; join the shards with `dealer merge`."));
    } else if played < total.into() && !matches!(contest.plan.design, Design::Paired { .. }) {
        console::warn(&format!(
            "{played} of {total} games are played; `dealer resume {shown}` plays the rest"
        ));
    }
    let feedback =
        if contest.plan.is_tournament() { ", and feedback/ for the students" } else { "" };
    console::note(&format!("Wrote report.html and standings.csv{feedback} in {shown}"));
    Ok(())
}
