//! Views of results: text, JSON, CSV and HTML.

pub mod classic;
mod comparison;
mod csv;
mod faults;
mod feedback;
pub mod files;
pub mod html;
pub mod json;
pub mod text;

use crate::{contest::Contest, stats::Summary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One document, for scripts
    Json,
    /// What the original Three of a Crime dealer prints
    Classic,
}

/// The standings, as they end a run.
pub fn standings(format: Format, contest: &Contest, summary: &Summary) -> String {
    let table = match format {
        Format::Json => return format!("{}\n", json::standings(contest, summary)),
        Format::Text => text::standings(contest, summary),
        Format::Classic => classic::standings(&summary.standings),
    };
    let verdict = |test| comparison::text(contest, test, summary.standings.games);
    table + &summary.test.as_ref().map(verdict).unwrap_or_default()
}
