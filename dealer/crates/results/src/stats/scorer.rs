//! Adds a run's games up to a [`Summary`], whether they come from the journal or are being played.

use std::sync::Arc;

use super::{
    cells::Field,
    comparison::Comparison,
    gauntlet_deals::GauntletDeals,
    left_out::LeftOut,
    rating::{Rankings, places_of},
    repeats::Repeats,
    standings::Standings,
    summary::Summary,
};
use crate::{Cell, Plan, config::RunConfig, journal::GameSink, record::Record, schedule::Design};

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
    gauntlet: Option<GauntletDeals>,
    /// The entrants that the instructor has excluded since they played.
    excluded: Vec<usize>,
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
        let (repeats, gauntlet) = (Repeats::default(), GauntletDeals::new(plan));
        let excluded = excluded_from_results(plan);
        Self { summary, repeats, left_out, gauntlet, excluded, rankings, comparison }
    }
}

/// The excluded entrants whose games count for nobody. They must go on counting if too few others are
/// left to fill a league's table, since then every game has one of them.
fn excluded_from_results(plan: &Plan) -> Vec<usize> {
    let all = 0..plan.entrants.len();
    let excluded: Vec<usize> = all.filter(|&it| plan.is_withheld(it)).collect();
    let largest = plan.cells.iter().map(Cell::side_count).max().unwrap_or(0);
    let is_league = matches!(plan.design, Design::League { .. });
    if is_league && plan.entrants.len() - excluded.len() < largest { Vec::new() } else { excluded }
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
        let Totals { mut summary, left_out, gauntlet, excluded, rankings, comparison, .. } =
            self.totals;
        let (plan, staff) = (&self.config.plan, self.config.plan.design.gauntlet_staff());
        left_out.settle_cells(&mut summary);
        // Late entrants set no weights, so that they do not move the others' results.
        let on_time = (staff..plan.entrants.len())
            .filter(|it| !plan.entrants[*it].late && !excluded.contains(it));
        let field = Field {
            is_gauntlet: staff > 0,
            yardsticks: on_time.collect(),
            lowest_points: gauntlet.map(|it| it.lowest_points).unwrap_or_default(),
        };
        summary.settle_points(&plan.cells, &field, &left_out);
        left_out.settle_totals(&mut summary);
        if self.detail == Detail::Totals {
            summary.by_cell.clear();
        }
        let mut rankings = rankings.filter(|_| !summary.standings.is_ranked_by_points());
        rankings.iter_mut().for_each(|all| left_out.settle_rankings(all));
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
        let Totals { summary, repeats, left_out, gauntlet, excluded, rankings, comparison } =
            &mut self.totals;
        let mut count = |whole: &Record| {
            let record = &*self.config.by_side(whole);
            if record.seats.iter().any(|entrant| excluded.contains(entrant)) {
                summary.standings.add_without_results(record);
                return self.sink.add(whole);
            }
            summary.standings.add(record);
            let mut add_result = |summary: &mut Summary, seat: usize, repeats: i64| {
                let is_repeated_deal = gauntlet.as_mut().is_some_and(|it| it.add(record, seat));
                summary.add_result(record, seat, repeats, is_repeated_deal);
            };
            if left_out.add(record) {
                record.faults.iter().for_each(|fault| add_result(summary, fault.seat, 0));
            } else {
                let change = repeats.add(record);
                summary.standings.repeats = summary.standings.repeats.saturating_add_signed(change);
                (0..record.seats.len()).for_each(|seat| add_result(summary, seat, change));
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
