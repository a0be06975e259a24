//! The files that are derived from a run folder's journal.

use std::path::Path;

use anyhow::Result;

use super::{csv, faults::FaultExamples, feedback, html};
use crate::{coach::Coach, contest::Contest, files::write_atomically, stats::Summary};

/// Writes `standings.csv`, `report.html` and a tournament's feedback files, in one pass over the
/// games.
pub fn write_all(dir: &Path, contest: &Contest, options: &html::Options) -> Result<Summary> {
    let mut coach = Coach::new(contest);
    let mut page = html::Page::new(contest, options);
    let mut faults = FaultExamples::default();
    let (summary, journal) = Summary::read(dir, contest, |record| {
        coach.offer(record);
        page.offer(record);
        faults.offer(record);
    })?;
    // The grades come first, whatever becomes of the rest.
    write_atomically(&dir.join("standings.csv"), &csv::standings(contest, &summary)?)?;
    if contest.plan.cells.len() > 1 {
        write_atomically(&dir.join("cells.csv"), &csv::cells(contest, &summary)?)?;
    }
    let reviews = coach.review(contest, &journal)?;
    if contest.plan.is_tournament() {
        write_atomically(&dir.join("head-to-head.csv"), &csv::head_to_head(contest, &summary)?)?;
        feedback::write_all(dir, contest, &summary, &faults, &reviews)?;
    }
    let report = page.render(dir, contest, &journal, &summary, &faults, &reviews)?;
    write_atomically(&dir.join(html::FILE), report.as_bytes())?;
    Ok(summary)
}
