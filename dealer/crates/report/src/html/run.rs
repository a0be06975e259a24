//! What report.html is made from.

use std::path::Path;

use dealer_common::Monitor;
use dealer_results::{Journal, RunConfig, stats::Summary};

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

/// A run folder whose journal has been read.
pub struct Results<'a> {
    pub dir: &'a Path,
    pub config: &'a RunConfig,
    pub journal: &'a Journal,
    pub summary: &'a Summary,
    /// One for each entrant.
    pub reviews: &'a [Review],
    pub monitor: &'a Monitor,
}

/// [`Results`], with how they are to be shown.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub dir: &'a Path,
    pub config: &'a RunConfig,
    pub journal: &'a Journal,
    pub summary: &'a Summary,
    pub reviews: &'a [Review],
    pub monitor: &'a Monitor,
    pub options: &'a Options,
    pub names: &'a Names,
}
