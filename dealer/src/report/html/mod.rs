//! `report.html`: one file that works offline.
//!
//! The file is a small program (`script/`, `style/`) and its data as JSON: an [`overview`], and a
//! [`story`] for each embedded game. Whatever the options keep private is not in that data.

mod anonymity;
mod cast;
mod document;
mod notebooks;
mod overview;
mod sample;
mod shelf;
mod story;

use std::path::Path;

use anyhow::Result;
use cast::Cast;
use overview::{Overview, Pace};
use sample::Sample;

use super::faults::FaultExamples;
use crate::{
    coach::Review,
    contest::Contest,
    journal::{Journal, Record},
    stats::Summary,
};

pub const FILE: &str = "report.html";
/// The most bytes of data. With the program, the file stays under 10 MB.
const DATA_LIMIT: usize = 9_500_000;

/// What goes into the report. `dealer report` takes these.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "What goes into report.html")]
pub struct Options {
    /// Replace names with aliases; aliases.csv says who is who
    #[arg(long, conflicts_with_all = ["with_logs", "with_seed"])]
    anonymous: bool,
    /// Add the bots' logs, the evidence of their faults, and why submissions were excluded
    #[arg(long)]
    with_logs: bool,
    /// Add the seed, from which every deal follows
    #[arg(long)]
    with_seed: bool,
    /// Add the replays of these games, such as 7,120; repeatable
    #[arg(long = "with-game", value_name = "NUMBER", value_delimiter = ',')]
    with_games: Vec<u32>,
}

impl Options {
    /// For writing the report of the run folder `dir` again unasked. It may have been published
    /// from there, so it must not come to tell more than it did.
    pub fn for_refreshing(dir: &Path) -> Self {
        Self { anonymous: document::is_anonymous(&dir.join(FILE)), ..Self::default() }
    }
}

/// Chooses which games to embed while a journal is read. Their order does not matter.
pub struct Page {
    options: Options,
    sample: Sample,
    /// By entrant.
    paces: Vec<Pace>,
}

/// All that is known of a run once its journal has been read.
#[derive(Clone, Copy)]
struct Run<'a> {
    dir: &'a Path,
    contest: &'a Contest,
    journal: &'a Journal<'a>,
    summary: &'a Summary,
    reviews: &'a [Review],
    options: &'a Options,
    cast: &'a Cast,
}

impl Page {
    pub fn new(contest: &Contest, options: &Options) -> Self {
        let (entrants, cells) = (contest.plan.entrants.len(), contest.plan.cells.len());
        Self {
            options: options.clone(),
            sample: Sample::new(entrants, cells),
            paces: vec![Pace::default(); entrants],
        }
    }

    pub fn offer(&mut self, record: &Record) {
        self.sample.offer(record);
        for (&entrant, timing) in record.seats.iter().zip(&record.times) {
            self.paces[entrant].add(timing);
        }
    }

    /// The whole file. `dir` is the run folder, and `reviews` is by entrant. With `--anonymous`,
    /// this also writes the key to the aliases there.
    pub fn render(
        self,
        dir: &Path,
        contest: &Contest,
        journal: &Journal,
        summary: &Summary,
        faults: &FaultExamples,
        reviews: &[Review],
    ) -> Result<String> {
        let Self { options, sample, paces } = &self;
        for &number in &options.with_games {
            journal.get(number)?;
        }
        let cast = &Cast::new(dir, contest, summary, options.anonymous)?;
        let run = Run { dir, contest, journal, summary, reviews, options, cast };
        let overview = Overview { run, faults, paces }.json();
        let shelf = shelf::fill(run, sample.picks(run, faults), DATA_LIMIT - overview.len())?;
        if options.anonymous {
            anonymity::write_key(dir, &contest.plan, cast.names())?;
        }
        document::render(&contest.plan, options.anonymous, &overview, &shelf)
    }
}
