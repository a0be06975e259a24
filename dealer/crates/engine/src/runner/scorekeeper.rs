//! Takes each finished game to the journal, the standings and the observer.

use std::sync::{Arc, Mutex};

use dealer_common::{Event, Monitor, Result, lock};
use dealer_process::Log;
use dealer_results::{
    GameSink, Journal, Record, RunConfig, RunFolder, schedule::ScheduledGame, stats::Scorer,
};

use super::{observer::Observer, pace::Pace};
use crate::executor::{Bench, Flow, Sink};

/// What the games so far add up to.
pub struct Totals<'a, 'o> {
    pub scorer: Scorer<'a, dyn Observer + 'o>,
    /// The scorer may count fewer, since a comparison ignores the games after its verdict.
    pub games: u32,
}

/// Reads the games of an earlier part of the run, so that whoever was benched then stays benched.
pub struct EarlierGames<'e, 'a, 'o> {
    pub config: &'e RunConfig,
    pub totals: &'e mut Totals<'a, 'o>,
    pub bench: &'e mut Bench,
}

impl GameSink for EarlierGames<'_, '_, '_> {
    fn add(&mut self, record: &Record) {
        self.totals.games += 1;
        self.totals.scorer.add(record);
        self.bench.note(&self.config.by_side(record), &|entrant| {
            !self.config.plan.entrants[entrant].submitted
        });
    }

    fn clear(&mut self) {
        self.totals.games = 0;
        self.totals.scorer.clear();
        *self.bench = Bench::new(&self.config.plan);
    }
}

pub struct Scorekeeper<'k, 'a, 'o> {
    pub config: &'k RunConfig,
    pub monitor: &'k Monitor,
    pub totals: &'k mut Totals<'a, 'o>,
    pub planned: u32,
    pub folder: Option<&'k mut RunFolder>,
    pub journal: Option<&'k mut Journal>,
    /// They are saved in the folder as games end.
    pub logs: Vec<Arc<Log>>,
    /// Only a tournament has one.
    pub pace: Option<Pace>,
}

impl Sink for Mutex<Scorekeeper<'_, '_, '_>> {
    fn played(&self, record: Record) -> Result<Flow> {
        let mut keeper = lock(self);
        if !keeper.totals.scorer.is_decided() {
            keeper.record(record)?;
        }
        Ok(Flow::stop_if(keeper.totals.scorer.is_decided()))
    }

    fn unscored(&self, game: &ScheduledGame) {
        lock(self).totals.scorer.skip(game.number);
    }

    fn warn(&self, text: &str) {
        lock(self).monitor.warn(text);
    }

    fn tick(&self) -> Result<Flow> {
        let mut keeper = lock(self);
        keeper.show_progress();
        keeper.flush().map(|()| Flow::Continue)
    }
}

impl Scorekeeper<'_, '_, '_> {
    fn record(&mut self, record: Record) -> Result<()> {
        self.totals.scorer.sink.played(self.config, &record);
        self.pace.iter_mut().for_each(|pace| pace.add(&self.config.by_side(&record)));
        self.totals.games += 1;
        self.totals.scorer.add(&record);
        if let Some(folder) = &mut self.folder {
            let number = record.number;
            let offset = folder.append(&self.config.plan, record)?;
            self.journal.iter_mut().for_each(|journal| journal.insert(number, offset));
        }
        Ok(())
    }

    fn show_progress(&mut self) {
        let Totals { scorer, games } = &*self.totals;
        let leader = scorer.standings().by_wins().first().map(|&it| self.config.name(it));
        self.monitor.send(Event::Progress {
            done: (*games).into(),
            total: self.planned.into(),
            message: &format!("{} leads", leader.unwrap_or("nobody")),
        });
        let left = self.planned.saturating_sub(*games);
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

    pub fn finish(&mut self) -> Result<()> {
        self.monitor.send(Event::ProgressEnded);
        if let Some(summary) = self.pace.as_ref().and_then(|pace| pace.summary(self.config)) {
            self.monitor.note(&summary);
        }
        self.flush()?;
        self.folder.as_deref_mut().map_or(Ok(()), RunFolder::sync)
    }
}
