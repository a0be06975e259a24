//! One entrant's results over some games. They are kept in whole numbers, so the order of the games
//! cannot matter.

use dealer_common::json::rounded;
use serde::{Deserialize, Serialize};

use super::{interval::mean_interval, points::Points};
use crate::Record;

const SCORE_UNIT: f64 = (1u64 << 30) as f64;

/// Ladders store this as JSON, so every field has a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    score_units: u64,
    /// The sum of the squared scores.
    square_units: u64,
    /// From the games that every seat finished.
    points: Points,
    /// From the games that it finished, and another seat forfeited.
    points_beside_forfeits: Points,
    /// How many games with points it forfeited. Each of them counts as `lowest_points`.
    forfeits: u64,
    lowest_points: Option<f64>,
    /// How many of the games are [copies of another](super::Repeats).
    repeats: u64,
    /// How many of the games were on a deal that it had played before, as a gauntlet's staff do.
    #[serde(skip)]
    pub(super) repeated_deals: u64,
    /// How many of the games have no score and no winner, since there was nobody to compare with.
    #[serde(skip)]
    unscored: u64,
    /// What [left-out games](super::LeftOut) add to the wins that the win rate counts, and to the mean
    /// points.
    #[serde(skip)]
    wins_shift: f64,
    #[serde(skip)]
    pub(super) points_shift: f64,
    /// The mean points over the cells of a grid, and their margin.
    #[serde(skip)]
    pub(super) combined_points: Option<(f64, Option<f64>)>,
}

impl Tally {
    pub fn add(&mut self, record: &Record, seat: usize) {
        self.games += 1;
        self.wins += u64::from(record.winners.contains(&seat));
        self.add_scores(record.score(seat), 1);
        let Some(&points) = record.points.get(seat) else { return };
        self.lower_forfeits_to(points);
        if record.fault(seat).is_some() {
            self.forfeits += 1;
        } else if record.faults.is_empty() {
            self.points.add(points);
        } else {
            self.points_beside_forfeits.add(points);
        }
    }

    /// Takes the change that [`Repeats::add`](super::Repeats::add) gave for the latest game.
    pub fn add_repeats(&mut self, change: i64) {
        self.repeats = self.repeats.saturating_add_signed(change);
    }

    fn add_scores(&mut self, score: f64, games: u64) {
        self.score_units += (score * SCORE_UNIT).round() as u64 * games;
        self.square_units += (score * score * SCORE_UNIT).round() as u64 * games;
    }

    /// The results of both, without their points, which are [combined](Self::combined_points) apart.
    pub(super) fn plus(self, other: &Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            score_units: self.score_units + other.score_units,
            square_units: self.square_units + other.square_units,
            forfeits: self.forfeits + other.forfeits,
            repeats: self.repeats + other.repeats,
            repeated_deals: self.repeated_deals + other.repeated_deals,
            unscored: self.unscored + other.unscored,
            wins_shift: self.wins_shift + other.wins_shift,
            ..Self::default()
        }
    }

    /// The fewest points that it got in any game, finished or not.
    pub(super) fn lowest_points(&self) -> Option<f64> {
        self.lowest_points
    }

    /// Values its forfeits as `whole` does, and drops the same games if the seats share their points.
    pub(super) fn settled_like(mut self, whole: &Self, is_shared: bool) -> Self {
        self.lowest_points = whole.lowest_points;
        if is_shared {
            self.excuse_partners_forfeits();
        }
        self
    }

    /// Makes each forfeit count as no more than `points`.
    pub(super) fn lower_forfeits_to(&mut self, points: f64) {
        self.lowest_points = Some(self.lowest_points.map_or(points, |own| own.min(points)));
    }

    /// Drops the points of the games that another seat forfeited, since that seat was a partner.
    /// Such games were also its only wins, and outlasting a partner is no win.
    pub(super) fn excuse_partners_forfeits(&mut self) {
        self.points_beside_forfeits = Points::default();
        (self.wins, self.wins_shift) = (0, 0.0);
    }

    /// Gives each game that it finished this result in place of its own. With `None`, those games
    /// count towards neither the score nor the win rate. A forfeit still scores 0.
    pub(super) fn score_finished_games(&mut self, score: Option<f64>, is_win: bool) {
        let finished = self.games.saturating_sub(self.forfeits);
        (self.score_units, self.square_units) = (0, 0);
        (self.wins, self.wins_shift) = (if is_win { finished } else { 0 }, 0.0);
        match score {
            Some(score) => self.add_scores(score, finished),
            None => self.unscored = finished,
        }
    }

    /// Adds these changes to the score and to the win rate.
    pub(super) fn shift_means(&mut self, score: f64, win_rate: f64) {
        let games = self.scored_games() as f64;
        let units = (score * games * SCORE_UNIT).round() as i64;
        self.score_units = self.score_units.saturating_add_signed(units);
        self.wins_shift += win_rate * games;
    }

    /// The points of the games that no seat forfeited.
    pub(super) fn points_of_whole_games(&self) -> Points {
        self.points
    }

    fn counted_points(&self) -> Points {
        let forfeited = Points::repeated(self.lowest_points.unwrap_or(0.0), self.forfeits);
        self.points.plus(self.points_beside_forfeits).plus(forfeited)
    }

    /// Whether it has forfeited every game, in a game that has points.
    pub fn has_only_forfeits(&self) -> bool {
        self.forfeits > 0 && self.forfeits == self.games
    }

    /// The mean points, in a game that has them.
    pub fn points(&self) -> Option<f64> {
        let own = || Some(rounded(self.counted_points().mean()? + self.points_shift));
        self.combined_points.map(|(mean, _)| mean).or_else(own)
    }

    /// Half the width of the 95% interval for [`Self::points`].
    pub fn points_margin(&self) -> Option<f64> {
        match self.combined_points {
            Some((_, margin)) => margin,
            None => self.counted_points().margin(self.distinct_share()),
        }
    }

    /// How many of the games are not copies of another. Intervals count only these.
    pub fn distinct_games(&self) -> u64 {
        self.games.saturating_sub(self.repeats)
    }

    pub(super) fn distinct_share(&self) -> f64 {
        self.distinct_games().max(1) as f64 / self.games.max(1) as f64
    }

    /// The share of the games that heat maps count: one of each set of copies, and one on each deal.
    pub fn independent_share(&self) -> f64 {
        let deals = self.games.saturating_sub(self.repeated_deals);
        self.distinct_games().min(deals).max(1) as f64 / self.games.max(1) as f64
    }

    /// How many observations its `meetings` with `other` are worth. They repeat each other only as
    /// far as the games of both do.
    pub fn independent_meetings(&self, other: &Self, meetings: u32) -> u32 {
        let share = self.independent_share().max(other.independent_share());
        ((f64::from(meetings) * share).round() as u32).max(meetings.min(1))
    }

    pub(super) fn scored_games(&self) -> u64 {
        self.games - self.unscored
    }

    /// The mean score, to six decimals.
    pub fn score(&self) -> f64 {
        let games = self.scored_games().max(1) as f64;
        rounded(self.score_units as f64 / SCORE_UNIT / games)
    }

    /// The variance of [`Self::score`]. One game of the widest spread is added, so that a few games
    /// with the same score do not pass for certainty.
    pub fn score_variance(&self) -> f64 {
        let (games, distinct) = (self.scored_games().max(1) as f64, self.distinct_share());
        let spread = self.square_units as f64 / SCORE_UNIT - games * self.score().powi(2);
        (spread.max(0.0) * distinct + 0.25) / (games * distinct).powi(2)
    }

    /// By how many standard errors its score is above that of `other`.
    pub fn lead_over(&self, other: &Self) -> f64 {
        (self.score() - other.score()) / (self.score_variance() + other.score_variance()).sqrt()
    }

    pub fn win_rate(&self) -> f64 {
        (self.weighted_wins() / self.scored_games().max(1) as f64).clamp(0.0, 1.0)
    }

    fn weighted_wins(&self) -> f64 {
        self.wins as f64 + self.wins_shift
    }

    /// Wilson's 95% score interval for the win rate, which holds near 0 and 1 too.
    pub fn win_interval(&self) -> (f64, f64) {
        self.interval(self.win_rate(), self.weighted_wins())
    }

    /// The 95% interval for [`Self::score`].
    pub fn score_interval(&self) -> (f64, f64) {
        self.interval(self.score(), self.square_units as f64 / SCORE_UNIT)
    }

    fn interval(&self, mean: f64, squares: f64) -> (f64, f64) {
        let distinct = self.distinct_share();
        let games = (self.scored_games() as f64 * distinct).round() as u64;
        mean_interval(games, mean, squares * distinct)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_have_their_known_values() {
        for (wins, games, expected) in
            [(50, 100, (0.4038, 0.5962)), (0, 20, (0.0, 0.1611)), (0, 0, (0.0, 1.0))]
        {
            let (low, high) = Tally { games, wins, ..Tally::default() }.win_interval();
            assert!(
                (low - expected.0).abs() < 1e-4 && (high - expected.1).abs() < 1e-4,
                "{low} {high}"
            );
        }
    }
}
