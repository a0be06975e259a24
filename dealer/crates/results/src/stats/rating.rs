//! Ratings on the Elo scale, with their intervals. Tournaments and ladders share the one model in
//! `plackett_luce`, and differ only in which bots they place at 1500.

use std::ops::Range;

use super::{
    Tally, Z95,
    plackett_luce::{Fit, PRIOR_PRECISION, Place, Ranking},
    tiers,
};
use crate::{Record, schedule::Design};

const AVERAGE: f64 = 1500.0;
/// The rating points for one unit of strength. 400 points are odds of ten to one.
const POINTS: f64 = 400.0 / std::f64::consts::LN_10;
/// In a larger field the intervals are approximated, since exact ones take cubic time.
const MAX_EXACT_FIELD: usize = 200;
/// A lone seat is ranked against the puzzle, which is rated as if it were a bot with this number.
const PUZZLE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    /// The 95% interval.
    pub low: f64,
    pub high: f64,
    /// Counted from 1, down the standings. No bot is significantly weaker than its tier's best.
    pub tier: usize,
}

impl Rating {
    pub(super) fn variance(&self) -> f64 {
        ((self.high - self.low) / (2.0 * Z95)).powi(2)
    }
}

/// A rating before it is rounded, with two standard errors in rating points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub rating: f64,
    /// The error of its distance from the bots that are placed at 1500.
    pub error: f64,
    /// Its share of the error in a comparison with another bot. An error in the anchors moves all
    /// bots alike, so it is no part of this.
    pub own_error: f64,
}

/// The estimate for a bot without games.
impl Default for Estimate {
    fn default() -> Self {
        Self::of((0.0, 1.0 / PRIOR_PRECISION))
    }
}

impl Estimate {
    fn of((strength, variance): (f64, f64)) -> Self {
        let error = POINTS * variance.sqrt();
        Self { rating: AVERAGE + POINTS * strength, error, own_error: error }
    }

    /// Widens the errors to those of the bot's distinct games, but not beyond those of a bot without
    /// any game.
    pub(super) fn without_repeats(self, tally: &Tally) -> Self {
        let widen = |error| widened(error, tally.distinct_share());
        Self { error: widen(self.error), own_error: widen(self.own_error), ..self }
    }

    pub fn with_tier(self, tier: usize) -> Rating {
        let at = |z: f64| ((self.rating + z * self.error) * 10.0).round() / 10.0;
        Rating { value: at(0.0), low: at(-Z95), high: at(Z95), tier }
    }

    /// The standard error of the difference between two ratings.
    pub(super) fn error_between(self, other: Self) -> f64 {
        (self.own_error.powi(2) + other.own_error.powi(2)).sqrt()
    }
}

/// The standard error of a rating, if only the share `distinct` of its games are evidence.
fn widened(error: f64, distinct: f64) -> f64 {
    (error / distinct.sqrt()).min(Estimate::default().error).max(error)
}

/// What a game says of its bots' strengths: their places, best first.
///
/// There are none if all seats share a rank in a game without points. Nobody finished such a game,
/// so their order was not seen. Equal points are different, since they are the result of a draw.
/// There are also none for a lone seat with points, which neither wins nor loses.
pub fn places_of(record: &Record) -> Vec<Place> {
    let mut places: Vec<Place> = match record.seats[..] {
        [_] if !record.points.is_empty() => vec![],
        [alone] => {
            let (own, puzzle) = if record.winners.is_empty() { (2, 1) } else { (1, 2) };
            vec![Place { rank: own, bot: alone as u32 }, Place { rank: puzzle, bot: PUZZLE }]
        }
        _ if record.points.is_empty() && record.ranks.windows(2).all(|it| it[0] == it[1]) => vec![],
        _ => {
            let place = |(&bot, &rank): (&usize, &u32)| Place { rank, bot: bot as u32 };
            record.seats.iter().zip(&record.ranks).map(place).collect()
        }
    };
    places.sort_unstable();
    places
}

/// The rankings of many games, stored compactly.
#[derive(Default)]
pub struct Rankings {
    places: Vec<Place>,
    /// Each with its range in `places`, how many games ended that way, and its deal.
    games: Vec<(Range<u32>, u32, u64)>,
}

impl Rankings {
    /// Adds a game. Games with the same `deal` are not taken to be independent.
    pub fn add(&mut self, places: impl IntoIterator<Item = Place>, deal: u64) {
        self.push(places, 1, deal);
    }

    /// Adds `games` games that ended alike, each on a deal of its own.
    pub fn add_independent(&mut self, places: impl IntoIterator<Item = Place>, games: u32) {
        self.push(places, games, self.games.len() as u64);
    }

    fn push(&mut self, places: impl IntoIterator<Item = Place>, games: u32, deal: u64) {
        let start = self.places.len();
        self.places.extend(places);
        self.places[start..].sort_unstable();
        if self.places.len() > start {
            self.games.push((start as u32..self.places.len() as u32, games, deal));
        }
    }

    fn iter(&self) -> impl Iterator<Item = Ranking<'_>> {
        self.games.iter().map(|(range, times, unit)| {
            let places = &self.places[range.start as usize..range.end as usize];
            Ranking { places, unit: *unit, times: *times }
        })
    }

    /// Fits the bots numbered below `bots`, and the puzzle, which gets the number `bots`.
    fn fit(&mut self, bots: usize) -> Fit {
        self.places.iter_mut().for_each(|place| place.bot = place.bot.min(bots as u32));
        Fit::new(bots + 1, self.iter().collect())
    }

    /// A tournament's ratings, one for each tally. The field's mean is 1500, or in a gauntlet the
    /// staff's.
    pub fn rate(mut self, tallies: &[Tally], design: &Design) -> Vec<Rating> {
        let entrants = tallies.len();
        let joint = self.fit(entrants);
        let versus = |bot, others| joint.contrast(&against_mean(entrants + 1, bot, others));
        let is_exact_league =
            entrants <= MAX_EXACT_FIELD && !matches!(design, Design::Gauntlet { .. });
        let contrasts: Vec<(f64, f64)> = match *design {
            Design::Gauntlet { staff, .. } => {
                let candidates = self.by_candidate(entrants, staff).into_iter();
                let candidates = candidates.map(|mut own| {
                    own.fit(staff + 1).contrast(&against_mean(staff + 2, staff, 0..staff))
                });
                (0..staff).map(|bot| versus(bot, 0..staff)).chain(candidates).collect()
            }
            _ => contrasts_with_field(&joint, entrants),
        };
        let estimates: Vec<Estimate> = contrasts
            .into_iter()
            .zip(tallies)
            .map(|(it, tally)| Estimate::of(it).without_repeats(tally))
            .collect();
        tiers::by_score(&estimates, tallies, |one, other| match is_exact_league {
            true => {
                let distinct = tallies[one].distinct_share().min(tallies[other].distinct_share());
                widened(Estimate::of(versus(one, other..other + 1)).error, distinct)
            }
            false => estimates[one].error_between(estimates[other]),
        })
    }

    /// Each of a gauntlet's candidates is rated on its own games alone, so that no classmate affects
    /// it. In its own rankings the candidate has the number `staff`.
    fn by_candidate(&self, entrants: usize, staff: usize) -> Vec<Self> {
        let mut all: Vec<Self> = (staff..entrants).map(|_| Self::default()).collect();
        for Ranking { places, unit, .. } in self.iter() {
            let mut bots = places.iter().map(|place| place.bot as usize);
            let Some(candidate) = bots.find(|bot| (staff..entrants).contains(bot)) else {
                continue;
            };
            let renumber = |&place: &Place| match place.bot as usize {
                bot if bot < staff => place,
                bot if bot == candidate => Place { bot: staff as u32, ..place },
                _ => Place { bot: PUZZLE, ..place },
            };
            all[candidate - staff].add(places.iter().map(renumber), unit);
        }
        all
    }

    /// A ladder's ratings, for the bots numbered below `bots`. The mean of the `anchors` is 1500, or
    /// the mean of all if there are none.
    pub fn rate_against(mut self, bots: usize, anchors: &[usize]) -> Vec<Estimate> {
        let fit = self.fit(bots);
        let within_field = contrasts_with_field(&fit, bots);
        // The distance of a bot from the anchors is its distance from the field's mean, less the
        // anchors' distance from that mean, which is the same `origin` for all bots.
        let mut weights = vec![0.0; bots + 1];
        if !anchors.is_empty() {
            weights[..bots].fill(-1.0 / bots as f64);
            anchors.iter().for_each(|&anchor| weights[anchor] += 1.0 / anchors.len() as f64);
        }
        let (origin, covariances) = fit.contrast_with_covariances(&weights);
        let mean_covariance = covariances[..bots].iter().sum::<f64>() / bots as f64;
        // Each bot is a part of the mean that it is compared with, which hides some of its error.
        let correction = bots as f64 / (bots.max(2) - 1) as f64;
        let estimate = |(bot, &(strength, variance)): (usize, &(f64, f64))| {
            let contrast = if bots <= MAX_EXACT_FIELD || anchors == [bot] {
                let mut own: Vec<f64> = against_mean(bots + 1, bot, 0..bots);
                own.iter_mut().zip(&weights).for_each(|(own, origin)| *own -= origin);
                fit.contrast(&own)
            } else {
                let covariance = covariances[bot] - mean_covariance;
                (strength - origin.0, (variance + origin.1 - 2.0 * covariance).max(0.0))
            };
            Estimate {
                own_error: POINTS * (variance * correction).sqrt(),
                ..Estimate::of(contrast)
            }
        };
        within_field.iter().enumerate().map(estimate).collect()
    }
}

/// The distance of each of the first `bots` from their mean, with its variance.
fn contrasts_with_field(fit: &Fit, bots: usize) -> Vec<(f64, f64)> {
    if bots > MAX_EXACT_FIELD {
        return fit.contrasts_with_mean(bots);
    }
    (0..bots).map(|bot| fit.contrast(&against_mean(bots + 1, bot, 0..bots))).collect()
}

/// The weights that compare `bot` with the mean of `others`.
fn against_mean(bots: usize, bot: usize, others: Range<usize>) -> Vec<f64> {
    let mut weights = vec![0.0; bots];
    let share = 1.0 / others.len() as f64;
    weights[others].fill(-share);
    weights[bot] += 1.0;
    weights
}

#[cfg(test)]
mod tests {
    use dealer_games::seed::SeededRng;

    use super::*;

    fn ranked<const N: usize>(ranks: [(u32, u32); N]) -> [Place; N] {
        ranks.map(|(bot, rank)| Place { rank, bot })
    }

    /// Two bots, of which the second wins, draws and loses so many games.
    fn duel([wins, draws, losses]: [u32; 3]) -> Estimate {
        let mut rankings = Rankings::default();
        rankings.add_independent(ranked([(1, 1), (0, 2)]), wins);
        rankings.add_independent(ranked([(1, 1), (0, 1)]), draws);
        rankings.add_independent(ranked([(1, 2), (0, 1)]), losses);
        let all = rankings.rate_against(2, &[0]);
        assert_eq!(
            all[0].with_tier(1),
            Rating { value: 1500.0, low: 1500.0, high: 1500.0, tier: 1 }
        );
        all[1]
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points_above_the_anchor() {
        // The standard error of the log-odds is the root of 1/1000 + 1/10000.
        let Estimate { rating, error, .. } = duel([10_000, 0, 1000]);
        assert!((rating - 1900.0).abs() < 0.5 && (error - 5.76).abs() < 0.05, "{rating} {error}");
    }

    #[test]
    fn a_draw_counts_as_half_a_win_and_does_not_widen_the_interval() {
        let (drawish, decisive) = (duel([240, 3600, 160]), duel([2040, 0, 1960]));
        assert!((drawish.rating - decisive.rating).abs() < 0.01);
        // Only a tenth of the games vary, so the variance is a tenth.
        let ratio = (drawish.error / decisive.error).powi(2);
        assert!((ratio - 0.1).abs() < 0.005, "{ratio}");
    }

    #[test]
    fn two_losers_are_no_tie_so_classmates_do_not_move_a_rating() {
        for classmates in [0.5, 40.0] {
            // The anchor, a bot that finishes ten times as fast, and two classmates.
            let rates = [1.0, 10.0, classmates, classmates];
            let mut rankings = Rankings::default();
            for table in [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] {
                let total: f64 = table.iter().map(|&bot| rates[bot as usize]).sum();
                for winner in table {
                    let places = table.map(|bot| (bot, if bot == winner { 1 } else { 2 }));
                    let games = (100_000.0 * rates[winner as usize] / total).round() as u32;
                    rankings.add_independent(ranked(places), games);
                }
            }
            let rating = rankings.rate_against(4, &[0])[1].rating;
            assert!((rating - 1900.0).abs() < 1.0, "{classmates}: {rating}");
        }
    }

    #[test]
    fn in_a_large_field_the_errors_against_the_anchors_are_close_to_the_exact_ones() {
        const BOTS: usize = MAX_EXACT_FIELD + 40;
        let (mut rankings, mut rng) = (Rankings::default(), SeededRng::new([0; 32], 0));
        for _ in 0..20 * BOTS {
            let bots = rng.permutation(BOTS);
            rankings.add_independent(
                ranked([1, 2, 3].map(|it| (bots[it as usize] as u32, it.min(2)))),
                1,
            );
        }
        let fit = rankings.fit(BOTS);
        for (bot, estimate) in
            rankings.rate_against(BOTS, &[0, 1]).into_iter().enumerate().step_by(7)
        {
            let exact = Estimate::of(fit.contrast(&against_mean(BOTS + 1, bot, 0..2)));
            assert!((estimate.rating - exact.rating).abs() < 1e-6);
            assert!((estimate.error / exact.error - 1.0).abs() < 0.1, "{estimate:?} {exact:?}");
        }
    }
}
