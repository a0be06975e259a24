//! The one interface through which reports, marks, replays and the site read results.

use std::{path::Path, sync::Arc};

use dealer_common::Result;

use crate::{
    GameSink, Record, RunConfig,
    stats::{Detail, Summary},
};

/// The games of a run folder or of a ladder. Every index in a record that it gives is in range.
pub trait Results: Sync {
    /// The folder into which reports are written.
    fn dir(&self) -> &Path;

    fn config(&self) -> &Arc<RunConfig>;

    /// Shows `sink` each game that counts, and gives what the games add up to. The summary has at
    /// least the `detail` that is asked for.
    fn read(&self, detail: Detail, sink: &mut dyn GameSink) -> Result<Summary>;

    /// One game, after it has been checked against the rules.
    fn game(&self, number: u32) -> Result<Record>;

    /// The start of what an entrant has written to stderr.
    fn log(&self, entrant: usize) -> String;

    /// What is missing, if these results are not complete.
    fn unfinished(&self, summary: &Summary) -> Option<Unfinished>;
}

/// Why results are incomplete, as two clauses of a message.
pub struct Unfinished {
    /// Such as "40 of 90 games are played".
    pub state: String,
    /// What would complete them.
    pub remedy: String,
}
