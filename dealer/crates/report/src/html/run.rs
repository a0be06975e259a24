//! What report.html is made from.

use std::path::Path;

use dealer_common::Monitor;
use dealer_results::{Results, RunConfig, stats::Summary};

use super::names::Names;
use crate::coach::Review;

/// What goes into the report. The help of `dealer report` describes each.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub anonymous: bool,
    pub with_logs: bool,
    pub with_seed: bool,
    pub with_games: Vec<u32>,
}

/// Results whose games have all been read, with what was found in them.
pub struct Findings<'a> {
    pub results: &'a dyn Results,
    pub summary: &'a Summary,
    /// One for each entrant.
    pub reviews: &'a [Review],
    pub monitor: &'a Monitor,
}

/// [`Findings`], with how they are to be shown.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub dir: &'a Path,
    pub config: &'a RunConfig,
    pub results: &'a dyn Results,
    pub summary: &'a Summary,
    pub reviews: &'a [Review],
    pub monitor: &'a Monitor,
    pub options: &'a Options,
    pub names: &'a Names,
}
