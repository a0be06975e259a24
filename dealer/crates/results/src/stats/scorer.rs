//! Adds a run's games up to a [`Summary`], whether they come from the journal or are being played.

use std::sync::Arc;

use super::{
    cells::Field,
    comparison::Comparison,
    left_out::LeftOut,
    rating::{Rankings, places_of},
    repeats::Repeats,
    standings::Standings,
    summary::Summary,
};
use crate::{config::RunConfig, journal::GameSink, record::Record, schedule::Design};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Each entrant's totals, and a comparison's verdict.
    Totals,
    /// Also the results by seat, by cell and head to head, and a tournament's ratings.
    Full,
}

/// Adds up games, and passes those that count on to its sink.
pub struct Scorer<'a, Sink: ?Sized> {
    config: Arc<RunConfig>,
    detail: Detail,
    totals: Totals,
    pub sink: &'a mut Sink,
}

struct Totals {
    summary: Summary,
    repeats: Repeats,
    left_out: LeftOut,
    rankings: Option<Rankings>,
    comparison: Option<Comparison>,
}

impl Totals {
    fn new(config: &RunConfig, detail: Detail) -> Self {
        let plan = &config.plan;
        let summary = Summary::empty(plan, detail);
        let left_out = LeftOut::new(plan);
        let comparison = match plan.design {
            Design::Paired { margin, .. } => Some(Comparison::new(margin)),
            _ => None,
        };
        let rankings = (detail == Detail::Full && plan.is_tournament()).then(Rankings::default);
        Self { summary, repeats: Repeats::default(), left_out, rankings, comparison }
    }
}

impl<'a, Sink: GameSink + ?Sized> Scorer<'a, Sink> {
    pub fn new(config: &Arc<RunConfig>, detail: Detail, sink: &'a mut Sink) -> Self {
        Self { config: config.clone(), detail, totals: Totals::new(config, detail), sink }
    }

    /// Makes it count every game, even in a comparison. This is for a game that is played by
    /// itself.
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
        let Totals { mut summary, left_out, rankings, comparison, .. } = self.totals;
        let (plan, staff) = (&self.config.plan, self.config.plan.design.gauntlet_staff());
        left_out.settle(&mut summary);
        // Late entrants set no weights, so that they do not move the others' results.
        let on_time = (staff..plan.entrants.len()).filter(|&it| !plan.entrants[it].late);
        let field = Field { is_gauntlet: staff > 0, yardsticks: on_time.collect() };
        summary.settle_points(&plan.cells, &field);
        if self.detail == Detail::Totals {
            summary.by_cell.clear();
        }
        let rankings = rankings.filter(|_| !summary.standings.is_ranked_by_points());
        let ratings =
            rankings.map(|rankings| rankings.rate(&summary.standings.tallies, &plan.design));
        let mut summary = Summary { ratings, test: comparison.map(|it| it.test), ..summary };
        summary.withhold_postponed(plan);
        summary
    }

    /// Like [`Self::finish`], but without the ratings, which can take seconds.
    pub fn finish_quickly(mut self) -> Summary {
        self.totals.rankings = None;
        self.finish()
    }
}

impl<Sink: GameSink + ?Sized> GameSink for Scorer<'_, Sink> {
    fn add(&mut self, record: &Record) {
        let Totals { summary, repeats, left_out, rankings, comparison } = &mut self.totals;
        let mut count = |whole: &Record| {
            let record = &*self.config.by_side(whole);
            summary.standings.add(record);
            if left_out.add(record) {
                record.faults.iter().for_each(|fault| summary.add_result(record, fault.seat, 0));
            } else {
                let change = repeats.add(record);
                summary.standings.repeats = summary.standings.repeats.saturating_add_signed(change);
                (0..record.seats.len()).for_each(|seat| summary.add_result(record, seat, change));
                if self.detail == Detail::Full {
                    summary.add_meetings(record);
                }
                rankings.iter_mut().for_each(|all| all.add(places_of(record), record.deal));
            }
            self.sink.add(whole);
        };
        match comparison {
            Some(comparison) => comparison.offer(&self.config, record, count),
            None => count(record),
        }
    }

    fn clear(&mut self) {
        self.totals = Totals::new(&self.config, self.detail);
        self.sink.clear();
    }
}
