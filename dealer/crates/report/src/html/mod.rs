//! `report.html`: one file that works offline.
//!
//! The file is a small program (`script/`, `style/`) and its data as JSON: an [`overview`], and a
//! [`story`] for each embedded game. Whatever the options keep private is not in that data.

mod anonymity;
mod declarations;
mod document;
mod embedded;
mod modules;
mod names;
mod notebooks;
mod overview;
mod report_data;
mod run;
mod sample;
mod scene;
mod story;
mod viewer;

use std::path::Path;

use dealer_common::Result;
use dealer_results::{Record, RunConfig};
use names::Names;
use overview::{Overview, ReplyTimeHistogram};
use run::Run;
use sample::Sample;

use crate::faults::FaultExamples;

pub use declarations::Declarations;
pub use document::{STYLE, sha256_base64};
pub use modules::{Module, import_map, modules};
pub use notebooks::Notebooks;
pub use overview::proof_counts;
pub use report_data::{CoachFinding, CoachReview};
pub use run::{Findings, Options};
pub use viewer::{GameResult, ReplayData};

pub const FILE: &str = "report.html";
/// The limit on the embedded data, which keeps the whole file under 10 MB.
const DATA_LIMIT: usize = 9_500_000;

impl Options {
    /// The options for regenerating the report in `dir` automatically. An anonymous report stays
    /// anonymous, since it may have been published from that folder.
    pub fn for_refreshing(dir: &Path) -> Self {
        Self { anonymous: document::is_anonymous(&dir.join(FILE)), ..Self::default() }
    }
}

/// Chooses which games to embed while a journal is read. Their order does not matter.
pub struct Page {
    options: Options,
    sample: Sample,
    /// One for each entrant.
    paces: Vec<ReplyTimeHistogram>,
}

impl Page {
    pub fn new(config: &RunConfig, options: &Options) -> Self {
        let (entrants, cells) = (config.plan.entrants.len(), config.plan.cells.len());
        Self {
            options: options.clone(),
            sample: Sample::new(entrants, cells),
            paces: vec![ReplyTimeHistogram::default(); entrants],
        }
    }

    pub fn clear(&mut self) {
        self.sample.clear();
        self.paces.fill(ReplyTimeHistogram::default());
    }

    pub fn offer(&mut self, record: &Record) {
        self.sample.offer(record);
        for (&entrant, timing) in record.seats.iter().zip(&record.times) {
            self.paces[entrant].add(timing);
        }
    }

    /// Returns the whole file. With `--anonymous`, this also writes the key to the aliases.
    pub fn render(self, findings: Findings, faults: &FaultExamples) -> Result<String> {
        let Findings { results, summary, reviews, monitor } = findings;
        let (dir, config) = (results.dir(), &**results.config());
        let Self { options, sample, paces } = &self;
        for &number in &options.with_games {
            results.game(number)?;
        }
        let names = &Names::new(dir, config, summary, options.anonymous)?;
        let run = Run { dir, config, results, summary, reviews, monitor, options, names };
        let overview = Overview { run, faults, paces, sample }.json();
        let embedded = embedded::fill(run, sample.picks(run, faults), DATA_LIMIT - overview.len())?;
        if options.anonymous {
            anonymity::write_key(dir, &config.plan, names.shown_names())?;
            monitor.note("Only report.html is anonymous; aliases.csv says who is who.");
        }
        Ok(document::render(&config.plan, options.anonymous, &overview, &embedded))
    }
}
