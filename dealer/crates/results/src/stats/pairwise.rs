//! A ladder's ratings: the Bradley-Terry model, fitted to how often each version has finished ahead
//! of each other one, a tie counting half.
//!
//! A tournament's model needs every game. This one needs only a total for each pair, so its cost
//! does not grow with the games, and their order cannot matter.

use dealer_common::sort::{highest_first, lowest_first};

use super::{
    Rating, Tally, Z95,
    matrix::{Matrix, dot},
    plackett_luce::PRIOR_PRECISION,
    rating::{AVERAGE, POINTS, threshold_for_all_pairs},
    summary::Meetings,
};

/// Versions of about the same strength share the error of their place on the scale, which is worked
/// out once for each of so many bands. Up to this many versions, the variances are exact.
const BANDS: usize = 8;

/// Two versions by index, and how the first has fared against the second.
pub type Pair = (u32, u32, Meetings);

/// A rating, with two standard errors in its points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub rating: f64,
    /// Against the anchors.
    pub error: f64,
    /// Against its opponents. It decides the tiers, since an error in the anchors moves all alike.
    pub own_error: f64,
}

/// That of a version without games.
impl Default for Estimate {
    fn default() -> Self {
        let error = POINTS / PRIOR_PRECISION.sqrt();
        Self { rating: AVERAGE, error, own_error: error }
    }
}

impl Estimate {
    pub fn with_tier(self, tier: usize) -> Rating {
        let at = |z: f64| ((self.rating + z * self.error) * 10.0).round() / 10.0;
        Rating { value: at(0.0), low: at(-Z95), high: at(Z95), tier }
    }
}

pub struct PairwiseFit {
    /// In log-odds.
    pub strengths: Vec<f64>,
    /// The inverse of each strength's variance, if all the others were known.
    pub precisions: Vec<f64>,
    information: Matrix,
    /// By version: its games, once for each opponent in them.
    meetings: Vec<f64>,
}

impl PairwiseFit {
    /// Newton's method, on a likelihood that is concave.
    pub fn new(versions: usize, pairs: &[Pair]) -> Self {
        let (mut strengths, mut steps) = (vec![0.0; versions], 0);
        loop {
            let (gradient, precisions, information) = derivatives(&strengths, pairs);
            let step = information.solve(&gradient, 1e-3);
            let length = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
            // Far from the maximum a whole step can overshoot.
            let damping = (1.5 / length).min(1.0);
            strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += damping * part);
            steps += 1;
            if length < 1e-3 || steps == 100 {
                let mut meetings = vec![0.0; versions];
                for &(own, other, met) in pairs {
                    meetings[own as usize] += f64::from(met.games());
                    meetings[other as usize] += f64::from(met.games());
                }
                return Self { strengths, precisions, information, meetings };
            }
        }
    }

    /// By version, on the scale on which the `anchors` that have played average 1500.
    pub fn estimates(&self, tallies: &[Tally], anchors: &[usize]) -> Vec<Estimate> {
        let versions = self.strengths.len();
        let mut played: Vec<usize> = (0..versions).filter(|&it| tallies[it].games > 0).collect();
        lowest_first(&mut played, &|version| self.strengths[version]);
        let (mut anchors, mut others): (Vec<usize>, Vec<usize>) =
            played.iter().partition(|it| anchors.contains(it));
        if anchors.is_empty() {
            std::mem::swap(&mut anchors, &mut others);
        }
        let mut origin = vec![0.0; versions];
        anchors.iter().for_each(|&anchor| origin[anchor] = 1.0 / anchors.len() as f64);
        let zero = dot(&origin, &self.strengths);

        let mut estimates = vec![Estimate::default(); versions];
        let bands = [&anchors, &others].map(|all| all.chunks(all.len().div_ceil(BANDS).max(1)));
        for band in bands.into_iter().flatten() {
            let total: f64 = band.iter().map(|&it| self.precisions[it]).sum();
            let mut weights: Vec<f64> = origin.iter().map(|share| -share).collect();
            band.iter().for_each(|&it| weights[it] += self.precisions[it] / total);
            let shared = dot(&weights, &self.information.solve(&weights, 1e-3)).max(0.0);
            for &version in band {
                let own = 1.0 / self.precisions[version];
                let dispersion = self.dispersion(version, &tallies[version]);
                estimates[version] = Estimate {
                    rating: AVERAGE + POINTS * (self.strengths[version] - zero),
                    error: POINTS * (dispersion * (shared + own - 1.0 / total).max(0.0)).sqrt(),
                    own_error: POINTS * (dispersion * own).sqrt(),
                };
            }
        }
        estimates
    }

    /// How many times more a version's results vary than the model expects. They do at a large table,
    /// where one good game puts it ahead of several opponents at once.
    fn dispersion(&self, version: usize, tally: &Tally) -> f64 {
        let seen = tally.score_variance() * self.meetings[version].powi(2);
        let opponents = self.meetings[version] / tally.games as f64;
        (seen / self.precisions[version]).clamp(1.0, opponents.max(1.0))
    }
}

/// The log-likelihood's gradient, and the diagonal and the whole of its negated Hessian.
fn derivatives(strengths: &[f64], pairs: &[Pair]) -> (Vec<f64>, Vec<f64>, Matrix) {
    let rates: Vec<f64> = strengths.iter().map(|strength| strength.exp()).collect();
    let mut gradient: Vec<f64> = strengths.iter().map(|it| -PRIOR_PRECISION * it).collect();
    let mut diagonal = vec![PRIOR_PRECISION; strengths.len()];
    let mut cells = Vec::with_capacity(strengths.len() + 2 * pairs.len());
    cells.resize(strengths.len(), (0, 0, 0.0));
    for &(row, column, met) in pairs {
        let (own, other, games) = (row as usize, column as usize, f64::from(met.games()));
        let chance = rates[own] / (rates[own] + rates[other]);
        let surprise = f64::from(met.ahead) + f64::from(met.level) / 2.0 - games * chance;
        let curvature = games * chance * (1.0 - chance);
        gradient[own] += surprise;
        gradient[other] -= surprise;
        diagonal[own] += curvature;
        diagonal[other] += curvature;
        cells.extend([(row, column, -curvature), (column, row, -curvature)]);
    }
    (0..).zip(&diagonal).for_each(|(it, &value)| cells[it as usize] = (it, it, value));
    (gradient, diagonal, Matrix::fixed(strengths.len(), cells))
}

/// The ratings of versions that have so many games. Those that have none form the last tier.
pub(super) fn with_tiers(versions: &[(Estimate, u64)]) -> Vec<Rating> {
    let mut order: Vec<usize> = (0..versions.len()).filter(|&it| versions[it].1 > 0).collect();
    highest_first(&mut order, &|version| versions[version].0.rating);
    let threshold = threshold_for_all_pairs(order.len());
    let (mut tiers, mut tier) = (vec![None; versions.len()], 0);
    let mut best: Option<Estimate> = None;
    for version in order {
        let own = versions[version].0;
        let is_clearly_behind = |best: Estimate| {
            best.rating - own.rating > threshold * best.own_error.hypot(own.own_error)
        };
        if best.is_none_or(is_clearly_behind) {
            (tier, best) = (tier + 1, Some(own));
        }
        tiers[version] = Some(tier);
    }
    versions.iter().zip(tiers).map(|(it, own)| it.0.with_tier(own.unwrap_or(tier + 1))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tallies(games: &[u64]) -> Vec<Tally> {
        let tally = |&games: &u64| {
            let mut tally = Tally::default();
            tally.games = games;
            tally
        };
        games.iter().map(tally).collect()
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points_above_the_anchor() {
        let pairs = [(0, 1, Meetings { ahead: 900, level: 200, behind: 9900 })];
        let all = PairwiseFit::new(2, &pairs).estimates(&tallies(&[11_000; 2]), &[0]);
        assert_eq!(
            all[0].with_tier(1),
            Rating { value: 1500.0, low: 1500.0, high: 1500.0, tier: 1 }
        );
        // The standard error of the log-odds is the root of 1/1000 + 1/10000.
        assert!((all[1].rating - 1900.0).abs() < 0.5 && (all[1].error - 5.76).abs() < 0.05);
    }

    #[test]
    fn strong_newcomers_leave_the_others_where_they_were() {
        let even = Meetings { ahead: 500, level: 0, behind: 500 };
        let mut pairs = vec![(0, 1, Meetings { ahead: 250, level: 0, behind: 750 })];
        let before = PairwiseFit::new(2, &pairs).estimates(&tallies(&[1000; 2]), &[0])[1];
        pairs.extend([(1, 2, Meetings { ahead: 100, level: 0, behind: 900 }), (2, 3, even)]);
        let after = PairwiseFit::new(4, &pairs).estimates(&tallies(&[1000; 4]), &[0]);
        assert!((before.rating - after[1].rating).abs() < 1.0 && after[3].rating > 2050.0);
    }
}
