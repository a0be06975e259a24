//! `report.html` and `public.html`: each is one file that works offline.
//!
//! The file is a small program (`script/`, `style/`) and its data as JSON: an [`overview`], and a
//! [`story`] for each embedded game. Whatever the options keep private is not in that data.

mod anonymity;
mod asides;
mod declarations;
mod document;
mod embedded;
mod escaping;
mod modules;
mod names;
mod notebooks;
mod overview;
mod report_data;
mod run;
mod sample;
mod scene;
mod signatures;
mod story;
mod viewer;

use std::path::Path;

use dealer_common::{Result, files::write_atomically};
use dealer_results::{Plan, Record, RunConfig, schedule::Design};
use embedded::Games;
use names::{Hidden, Names};
use overview::{Overview, ReplyTimeHistogram};
use run::Run;
use sample::Sample;

use crate::faults::FaultExamples;

pub(crate) use anonymity::aliases;
pub use declarations::Declarations;
pub use document::{STYLE, sha256_base64};
pub(crate) use escaping::escape;
pub use modules::{Module, import_map, modules};
pub use notebooks::Notebooks;
pub use overview::proof_counts;
pub use report_data::{CoachFinding, CoachReview};
pub use run::{Findings, Options};
pub use scene::Board;
pub use signatures::Signatures;
pub use viewer::{GameResult, ReplayData};

pub const FILE: &str = "report.html";
const PUBLIC_FILE: &str = "public.html";
/// The limit on the embedded data, which keeps the whole file under 10 MB.
const DATA_LIMIT: usize = 9_500_000;

/// Whether these results get a `public.html`. A ladder has its site, with aliases of its own.
pub(crate) fn has_public_page(plan: &Plan) -> bool {
    matches!(plan.design, Design::League { .. } | Design::Gauntlet { .. })
}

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
    cells: Vec<dealer_results::Cell>,
    sample: Sample,
    /// One for each entrant.
    paces: Vec<ReplyTimeHistogram>,
}

impl Page {
    pub fn new(config: &RunConfig, options: &Options) -> Self {
        let (entrants, cells) = (config.plan.entrants.len(), config.plan.cells.len());
        Self {
            options: options.clone(),
            cells: config.plan.cells.clone(),
            sample: Sample::new(entrants, cells),
            paces: vec![ReplyTimeHistogram::default(); entrants],
        }
    }

    pub fn clear(&mut self) {
        self.sample.clear();
        self.paces.fill(ReplyTimeHistogram::default());
    }

    pub fn offer(&mut self, record: &Record) {
        let cell = &self.cells[record.cell];
        self.sample.offer(&cell.with_shared_results(record));
        let record = cell.by_side(record);
        for (&entrant, timing) in record.seats.iter().zip(&record.times) {
            self.paces[entrant].add(timing);
        }
    }

    /// Writes `report.html`, and a tournament's `public.html`.
    pub fn write(self, findings: Findings, faults: &FaultExamples) -> Result<()> {
        let Findings { results, summary, reviews, monitor } = findings;
        let (dir, config) = (results.dir(), &**results.config());
        let Self { options, sample, paces, .. } = &self;
        for &number in &options.with_games {
            results.game(number)?;
        }
        let hidden = if options.anonymous { Hidden::Everyone } else { Hidden::Nobody };
        let names = &Names::new(dir, config, summary, hidden)?;
        let run = Run { dir, config, results, summary, reviews, monitor, options, names };
        let mut pages = vec![(FILE, run)];
        let (public_options, public_names);
        if has_public_page(&config.plan) {
            public_options = Options { anonymous: true, ..Options::default() };
            public_names = Names::new(dir, config, summary, Hidden::Students)?;
            pages
                .push((PUBLIC_FILE, Run { options: &public_options, names: &public_names, ..run }));
        }
        let overviews: Vec<String> =
            pages.iter().map(|&(_, run)| Overview { run, faults, paces, sample }.json()).collect();
        // The pages share their games, whose notebooks take most of the time.
        let room = DATA_LIMIT - overviews.iter().map(String::len).max().unwrap_or(0);
        let mut games = Games::fit(run, sample.picks(run, faults), room)?;
        for ((file, run), overview) in pages.into_iter().zip(overviews) {
            let embedded = games.embed(run);
            let page = document::render(&config.plan, run.options.anonymous, &overview, &embedded);
            write_atomically(&dir.join(file), page.as_bytes())?;
        }
        if has_public_page(&config.plan) {
            monitor.note(
                "public.html has aliases in place of the students' names, so publish that one.",
            );
        } else if options.anonymous {
            monitor.note("Only report.html is anonymous; aliases.csv says who is who.");
        }
        Ok(())
    }
}
