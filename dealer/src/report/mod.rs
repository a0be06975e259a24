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

pub use comparison::comparison;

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
    match format {
        Format::Text => text::standings(contest, summary),
        Format::Json => format!("{}\n", json::standings(contest, summary)),
        Format::Classic => classic::standings(&summary.standings),
    }
}
