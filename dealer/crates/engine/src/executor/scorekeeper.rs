//! Takes each finished game to the journal, the standings and the observer.

use std::sync::Arc;

use dealer_common::{Event, Monitor, Result};
use dealer_process::Log;
use dealer_results::{GameSink, Journal, Record, RunConfig, RunFolder, stats::Scorer};

use super::{
    bench::{Bench, Benching},
    observer::Observer,
    pace::Pace,
    unscored::Unscored,
};

/// How many of a referee's failures are shown in full.
const SHOWN_FAILURES: u32 = 3;

/// What the games so far add up to.
pub struct Totals<'a, 'o> {
    pub scorer: Scorer<'a, dyn Observer + 'o>,
    pub bench: Arc<Bench>,
    pub games: u32,
    pub unscored: Unscored,
}

impl<'a, 'o> Totals<'a, 'o> {
    pub fn new(config: &RunConfig, scorer: Scorer<'a, dyn Observer + 'o>) -> Self {
        Self {
            scorer,
            bench: Arc::new(Bench::new(&config.plan)),
            games: 0,
            unscored: Unscored::default(),
        }
    }

    /// Gives the entrants that this game benches.
    fn count(&mut self, record: &Record) -> Vec<Benching> {
        self.games += 1;
        self.scorer.add(record);
        self.bench.note(record)
    }
}

impl GameSink for Totals<'_, '_> {
    fn add(&mut self, record: &Record) {
        self.count(record);
    }

    fn clear(&mut self) {
        self.games = 0;
        self.scorer.clear();
        self.bench.clear();
    }
}

pub struct Scorekeeper<'k, 'a, 'o> {
    pub config: &'k RunConfig,
    pub monitor: &'k Monitor,
    pub totals: &'k mut Totals<'a, 'o>,
    pub planned: u32,
    pub folder: Option<&'k mut RunFolder>,
    pub journal: Option<&'k mut Journal>,
    /// Saved in the folder as games end.
    pub logs: Vec<Arc<Log>>,
    /// Only a tournament has one.
    pub pace: Option<Pace>,
}

impl Scorekeeper<'_, '_, '_> {
    pub fn start(&mut self) {
        self.totals.scorer.sink.starting(self.config);
    }

    /// Whether that was enough games.
    pub fn record(&mut self, record: Record) -> Result<bool> {
        self.totals.scorer.sink.played(self.config, &record);
        self.pace.iter_mut().for_each(|pace| pace.add(&record));
        for Benching { entrant, against, why } in self.totals.count(&record) {
            let against = against.map(|it| format!(" against {}", self.config.name(it)));
            let against = against.unwrap_or_default();
            self.monitor.warn(&format!(
                "{} is benched{against}, as {why}; it forfeits its remaining games{against} at these settings \
                 (--no-bench would let it play on)",
                self.config.name(entrant)
            ));
        }
        if let Some(folder) = &mut self.folder {
            let number = record.number;
            let offset = folder.append(&self.config.plan, record)?;
            self.journal.iter_mut().for_each(|journal| journal.insert(number, offset));
        }
        Ok(self.totals.scorer.is_decided())
    }

    /// Notes that the referee failed in game `number`. Gives whether the run must stop.
    pub fn leave_unscored(&mut self, number: u32, why: &str, workers: usize) -> bool {
        let Totals { scorer, games, unscored, .. } = &mut *self.totals;
        scorer.skip(number);
        unscored.add(number, *games, workers);
        if unscored.games <= SHOWN_FAILURES {
            self.monitor.warn(&format!("game {number} is not scored: {why}"));
        }
        unscored.gave_up.is_some()
    }

    /// Saves and shows what has happened since the last call.
    pub fn tick(&mut self) -> Result<()> {
        let leader =
            self.totals.scorer.standings().by_wins().first().map(|&it| self.config.name(it));
        self.monitor.send(Event::Progress {
            done: self.totals.games.into(),
            total: self.planned.into(),
            message: &format!("{} leads", leader.unwrap_or("nobody")),
        });
        self.warn_of_slow_entrants(self.planned.saturating_sub(self.totals.games));
        self.flush()
    }

    fn warn_of_slow_entrants(&mut self, left: u32) {
        let warnings = self.pace.iter_mut().flat_map(|pace| pace.warnings(self.config, left));
        warnings.for_each(|warning| self.monitor.warn(&warning));
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.flush()?;
            for log in &self.logs {
                folder.append_log(log.name(), &log.take())?;
            }
        }
        self.totals.scorer.sink.flush()
    }

    pub fn finish(mut self) -> Result<()> {
        self.monitor.send(Event::ProgressEnded);
        if let Some(summary) = self.pace.as_ref().and_then(|pace| pace.summary(self.config)) {
            self.monitor.note(&summary);
        }
        self.flush()?;
        self.folder.map_or(Ok(()), RunFolder::sync)
    }
}
