//! Adds a run's games up to a [`Summary`], whether they come from the journal or are being played.

use std::{path::Path, sync::Arc};

use dealer_common::{Monitor, Result};

use super::{comparison::Comparison, rating::Results, standings::Standings, summary::Summary};
use crate::{
    config::RunConfig,
    journal::{GameSink, Journal},
    record::Record,
    schedule::Design,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Each entrant's totals, and a comparison's verdict.
    Totals,
    /// Also the results by seat, by cell and head to head, and a tournament's ratings.
    Full,
}

/// It passes the games that count on to its sink.
pub struct Scorer<'a, Sink: ?Sized> {
    config: Arc<RunConfig>,
    detail: Detail,
    totals: Totals,
    pub sink: &'a mut Sink,
}

struct Totals {
    summary: Summary,
    results: Option<Results>,
    comparison: Option<Comparison>,
}

impl Totals {
    fn new(config: &RunConfig, detail: Detail) -> Self {
        let plan = &config.plan;
        let summary = match detail {
            Detail::Totals => Summary::of_totals(Standings::new(plan.entrants.len())),
            Detail::Full => Summary::empty(plan),
        };
        let comparison = match plan.design {
            Design::Paired { margin, .. } => Some(Comparison::new(margin)),
            _ => None,
        };
        let results = (detail == Detail::Full && plan.is_tournament()).then(Results::default);
        Self { summary, results, comparison }
    }
}

impl<'a, Sink: GameSink + ?Sized> Scorer<'a, Sink> {
    pub fn new(config: &Arc<RunConfig>, detail: Detail, sink: &'a mut Sink) -> Self {
        Self { config: config.clone(), detail, totals: Totals::new(config, detail), sink }
    }

    /// Counts every game, also in a comparison. For a game that is played by itself.
    #[must_use]
    pub fn without_test(mut self) -> Self {
        self.totals.comparison = None;
        self
    }

    pub fn standings(&self) -> &Standings {
        &self.totals.summary.standings
    }

    /// Whether a comparison has its verdict.
    pub fn is_decided(&self) -> bool {
        self.totals.comparison.as_ref().is_some_and(Comparison::is_decided)
    }

    /// Game `number` will not come, so a comparison must not wait for it.
    pub fn skip(&mut self, number: u32) {
        self.totals.comparison.iter_mut().for_each(|comparison| comparison.skip(number));
    }

    pub fn finish(self) -> Summary {
        let (Totals { summary, results, comparison }, plan) = (self.totals, &self.config.plan);
        let results = results.filter(|_| !summary.standings.is_ranked_by_points());
        let ratings = results.map(|results| results.rate(plan.entrants.len(), &plan.design));
        let mut summary = Summary { ratings, test: comparison.map(|it| it.test), ..summary };
        summary.withhold_postponed(plan);
        summary
    }

    /// As [`Self::finish`] without the ratings, which can take seconds.
    pub fn finish_quickly(mut self) -> Summary {
        self.totals.results = None;
        self.finish()
    }
}

impl<Sink: GameSink + ?Sized> GameSink for Scorer<'_, Sink> {
    fn add(&mut self, record: &Record) {
        let Totals { summary, results, comparison } = &mut self.totals;
        let mut count = |record: &Record| {
            summary.standings.add(record);
            if self.detail == Detail::Full {
                summary.add_details(record);
            }
            results.iter_mut().for_each(|results| results.add(record));
            self.sink.add(record);
        };
        match comparison {
            Some(comparison) => comparison.offer(record, count),
            None => count(record),
        }
    }

    fn clear(&mut self) {
        self.totals = Totals::new(&self.config, self.detail);
        self.sink.clear();
    }
}

/// Reads a run folder. `sink` is shown each game that counts.
pub fn summarise(
    dir: &Path,
    config: &Arc<RunConfig>,
    monitor: &Monitor,
    detail: Detail,
    sink: &mut dyn GameSink,
) -> Result<(Summary, Journal)> {
    if let Some(store) = &config.store {
        return Ok((store.summary(), Journal::read(dir, config, monitor, sink)?));
    }
    let mut scorer = Scorer::new(config, detail, sink);
    let journal = Journal::read(dir, config, monitor, &mut scorer)?;
    Ok((scorer.finish(), journal))
}
