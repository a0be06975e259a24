//! Fits the Plackett-Luce model to rankings with ties.
//!
//! Each bot finishes after an exponential time whose rate is e^strength, and ranks follow the
//! order of finishing. A tie says only that the order within it was not seen, so a game's
//! likelihood is a product over its tied groups of the chance that the whole group finishes before
//! all who rank below it. That is concave in the strengths, and Newton's method finds the maximum.
//!
//! A draw of the whole table would say nothing in that model, however often a bot held its own
//! that way. So a draw counts as an equal share of a win for each bot, as in chess.

use super::matrix::{Matrix, dot};
use crate::schedule::sample_key;

/// The precision of a normal prior on each strength, with a standard deviation of 2. The prior
/// keeps a strength finite even if the bot wins or loses every game.
pub(super) const PRIOR_PRECISION: f64 = 0.25;
/// The relative errors that are allowed in solving for strengths, and for estimated variances.
const EXACT: f64 = 1e-9;
const ROUGH: f64 = 1e-3;
/// The number of groups that share a solution, times a bot's opponents. The relative error of a
/// variance is about one over its square root.
const PROBING_EFFORT: usize = 1000;
/// Bots that met mostly each other, as the versions of one week do on a ladder, have large
/// covariances. This many groups keep most of them apart.
const MIN_GROUPS: usize = 8;

/// A bot's place in one game. A game lists these best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub rank: u32,
    pub bot: u32,
}

/// A ranking, and the independent unit (a deal) that it belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking<'a> {
    pub places: &'a [Place],
    pub unit: u64,
    /// How many games ended this way. Each of them is a unit of its own.
    pub times: u32,
}

fn is_draw(places: &[Place]) -> bool {
    places.first().map(|it| it.rank) == places.last().map(|it| it.rank)
}

pub struct Fit {
    strengths: Vec<f64>,
    /// The inverse of the strengths' covariance.
    information: Matrix,
    /// The part of `information` that comes from draws. The model takes a draw for a win of a
    /// random bot, and so expects a variance from it that a draw does not have.
    drawn: Matrix,
    scatter: Scatter,
}

impl Fit {
    /// Fits the model. The result is bit-for-bit the same for any order of `rankings`.
    pub fn new(bots: usize, mut rankings: Vec<Ranking>) -> Self {
        rankings.sort_unstable();
        let mut strengths = vec![0.0; bots];
        let mut information = Matrix::diagonal(bots, PRIOR_PRECISION);
        let mut drawn = Matrix::diagonal(bots, 0.0);
        let mut terms = Terms::default();
        for _ in 0..100 {
            let rates: Vec<f64> = strengths.iter().map(|strength: &f64| strength.exp()).collect();
            let mut gradient: Vec<f64> = strengths.iter().map(|s| -PRIOR_PRECISION * s).collect();
            information.reset(PRIOR_PRECISION);
            drawn.reset(0.0);
            for alike in rankings.chunk_by(|a, b| a.places == b.places) {
                let places = alike[0].places;
                let times: f64 = alike.iter().map(|ranking| f64::from(ranking.times)).sum();
                terms.compute(places, &rates);
                for (row, own) in places.iter().map(|place| place.bot as usize).enumerate() {
                    gradient[own] += times * terms.gradient[row];
                    for (column, other) in places.iter().enumerate() {
                        let curvature = terms.hessian[row * places.len() + column];
                        information.add(own, other.bot as usize, -times * curvature);
                        if is_draw(places) {
                            drawn.add(own, other.bot as usize, -times * curvature);
                        }
                    }
                }
            }
            let step = information.solve(&gradient, EXACT);
            let length = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
            // Far from the maximum a whole step can overshoot.
            let damping = (1.5 / length).min(1.0);
            strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += damping * part);
            if length < 1e-4 {
                break;
            }
        }
        let scatter = Scatter::new(&strengths, rankings);
        Self { strengths, information, drawn, scatter }
    }

    /// A weighted sum of strengths, and its variance: the model's own or, where it is larger, the
    /// one seen between units (the sandwich estimate), which holds even if the model does not.
    pub fn contrast(&self, weights: &[f64]) -> (f64, f64) {
        let influence = self.information.solve(weights, EXACT);
        let seen = dot(&influence, &self.scatter.times(&influence));
        let modelled = dot(weights, &influence) - dot(&influence, &self.drawn.times(&influence));
        (dot(weights, &self.strengths), modelled.max(seen).max(0.0))
    }

    /// A [`Self::contrast`], and its covariance with each strength. The covariances are the model's
    /// own, scaled so that they agree with the contrast's variance.
    pub fn contrast_with_covariances(&self, weights: &[f64]) -> ((f64, f64), Vec<f64>) {
        let (contrast, influence) =
            (self.contrast(weights), self.information.solve(weights, EXACT));
        let scale = contrast.1 / dot(weights, &influence).max(f64::MIN_POSITIVE);
        (contrast, influence.into_iter().map(|part| part * scale).collect())
    }

    /// Estimates the [`Self::contrast`] of each of the first `bots` with their mean, in far less
    /// time. The strengths are exact. Many bots share one solution for their variances, each with a
    /// random sign, so that their covariances, which are small, mostly cancel.
    pub fn contrasts_with_mean(&self, bots: usize) -> Vec<(f64, f64)> {
        let centred = |mut vector: Vec<f64>| {
            let mean = vector[..bots].iter().sum::<f64>() / bots as f64;
            vector[..bots].iter_mut().for_each(|part| *part -= mean);
            vector
        };
        let sign = |bot: usize| if sample_key(bot as u32) & 1 == 0 { 1.0 } else { -1.0 };
        let groups = (PROBING_EFFORT / self.information.cells_per_row()).max(MIN_GROUPS).min(bots);
        let mut variances = vec![0.0; bots];
        for group in 0..groups {
            let members = (group..bots).step_by(groups);
            let mut signs = vec![0.0; self.strengths.len()];
            members.clone().for_each(|bot| signs[bot] = sign(bot));
            let influence = self.information.solve(&centred(signs), ROUGH);
            let seen = centred(self.information.solve(&self.scatter.times(&influence), ROUGH));
            let drawn = self.information.solve(&self.drawn.times(&influence), ROUGH);
            let modelled = centred(influence.iter().zip(drawn).map(|(all, it)| all - it).collect());
            for bot in members {
                variances[bot] = (sign(bot) * modelled[bot]).max(sign(bot) * seen[bot]).max(0.0);
            }
        }
        centred(self.strengths.clone()).into_iter().zip(variances).collect()
    }
}

/// How the gradient varies from unit to unit: the sum of each unit's product with itself.
struct Scatter {
    narrow: Matrix,
    /// The gradients, as bot and part, of the units with too many bots to multiply out. In a
    /// gauntlet the whole class plays each deal.
    wide: Vec<Vec<(usize, f64)>>,
}

impl Scatter {
    const WIDEST: usize = 32;

    fn new(strengths: &[f64], mut rankings: Vec<Ranking>) -> Self {
        let rates: Vec<f64> = strengths.iter().map(|strength| strength.exp()).collect();
        let (mut narrow, mut wide) = (Matrix::diagonal(rates.len(), PRIOR_PRECISION), Vec::new());
        let (mut terms, mut parts) = (Terms::default(), Vec::new());
        rankings.sort_unstable_by_key(|ranking| (ranking.unit, ranking.places));
        for unit in rankings.chunk_by(|a, b| a.unit == b.unit) {
            parts.clear();
            for ranking in unit {
                terms.compute(ranking.places, &rates);
                let bots = ranking.places.iter().map(|place| place.bot as usize);
                // The products of independent games add up, so each factor takes the root of their count.
                let scale = f64::from(ranking.times).sqrt();
                parts.extend(bots.zip(terms.gradient.iter().map(|part| part * scale)));
            }
            if parts.len() > Self::WIDEST && unit.len() > 1 {
                wide.push(parts.clone());
                continue;
            }
            for &(row, left) in &parts {
                parts.iter().for_each(|&(column, right)| narrow.add(row, column, left * right));
            }
        }
        Self { narrow, wide }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = self.narrow.times(vector);
        for parts in &self.wide {
            let factor: f64 = parts.iter().map(|&(bot, part)| part * vector[bot]).sum();
            parts.iter().for_each(|&(bot, part)| product[bot] += factor * part);
        }
        product
    }
}

/// The derivatives of one game's log-likelihood by the strength at each place.
#[derive(Default)]
struct Terms {
    gradient: Vec<f64>,
    hessian: Vec<f64>,
    group: Group,
}

impl Terms {
    fn compute(&mut self, places: &[Place], rates: &[f64]) {
        let size = places.len();
        zero(&mut self.gradient, size);
        zero(&mut self.hessian, size * size);
        let rate = |place: usize| rates[places[place].bot as usize];
        if is_draw(places) {
            let total: f64 = (0..size).map(rate).sum();
            for (i, row) in self.hessian.chunks_mut(size).enumerate() {
                let share = rate(i) / total;
                self.gradient[i] = 1.0 / size as f64 - share;
                row.iter_mut().enumerate().for_each(|(j, cell)| *cell = share * rate(j) / total);
                row[i] -= share;
            }
            return;
        }
        let mut first = 0;
        for tied in places.chunk_by(|a, b| a.rank == b.rank).map(<[Place]>::len) {
            let below = first + tied..size;
            if below.is_empty() {
                break;
            }
            let total: f64 = below.clone().map(rate).sum();
            self.group.compute((first..first + tied).map(|place| rate(place) / total));
            let Group { slope, curvature, .. } = &self.group;
            // The chain rule, from a_i = strength_i - ln(total).
            for (i, row) in curvature.chunks(tied).enumerate() {
                self.gradient[first + i] += slope[i];
                row.iter()
                    .enumerate()
                    .for_each(|(j, cell)| self.hessian[(first + i) * size + first + j] += cell);
                for k in below.clone() {
                    let cross = row.iter().sum::<f64>() * rate(k) / total;
                    self.hessian[(first + i) * size + k] -= cross;
                    self.hessian[k * size + first + i] -= cross;
                }
            }
            let (slope, curvature): (f64, f64) = (slope.iter().sum(), curvature.iter().sum());
            for k in below.clone() {
                let share = rate(k) / total;
                self.gradient[k] -= slope * share;
                self.hessian[k * size + k] -= slope * share;
                below.clone().for_each(|l| {
                    self.hessian[k * size + l] += (slope + curvature) * share * rate(l) / total
                });
            }
            first += tied;
        }
    }
}

/// The derivatives of the log-chance that a group all finish before a rival of rate 1, by a_i, the
/// log of each member's rate.
#[derive(Default)]
struct Group {
    slope: Vec<f64>,
    curvature: Vec<f64>,
    rates: Vec<f64>,
    hazards: Vec<f64>,
}

impl Group {
    fn compute(&mut self, rates: impl Iterator<Item = f64>) {
        self.rates.clear();
        self.rates.extend(rates);
        let size = self.rates.len();
        zero(&mut self.slope, size);
        zero(&mut self.curvature, size * size);
        if let [rate] = self.rates[..] {
            self.slope[0] = 1.0 / (1.0 + rate);
            self.curvature[0] = -rate * self.slope[0] * self.slope[0];
            return;
        }
        // The chance is the integral over the rival's time t of e^-t Π(1 - e^(-rate·t)).
        // Over ln t it is smooth and bell-shaped, where the trapezoid rule is very accurate.
        let (mut mass, mut time) = (0.0, 1e-5f64);
        while time < 90.0 {
            let mut weight = time * (-time).exp();
            self.hazards.clear();
            for &rate in &self.rates {
                let finished = -(-rate * time).exp_m1();
                // The divisor cancels in the end, and keeps the product from underflowing.
                weight *= finished / rate.min(1.0);
                self.hazards.push(rate * time * (1.0 - finished) / finished);
            }
            mass += weight;
            for (i, &own) in self.hazards.iter().enumerate() {
                self.slope[i] += weight * own;
                self.curvature[i * size + i] += weight * own * (1.0 - self.rates[i] * time - own);
                self.hazards
                    .iter()
                    .enumerate()
                    .for_each(|(j, other)| self.curvature[i * size + j] += weight * own * other);
            }
            time *= if size > 8 { 1.25 } else { 1.5 };
        }
        self.slope.iter_mut().for_each(|slope| *slope /= mass);
        for (index, cell) in self.curvature.iter_mut().enumerate() {
            *cell = *cell / mass - self.slope[index / size] * self.slope[index % size];
        }
    }
}

fn zero(numbers: &mut Vec<f64>, length: usize) {
    numbers.clear();
    numbers.resize(length, 0.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds up the chances of all full orders that agree with the ranks.
    fn likelihood(left: &[(u32, f64)]) -> f64 {
        let Some(best) = left.iter().map(|(rank, _)| *rank).min() else { return 1.0 };
        let total: f64 = left.iter().map(|(_, strength)| strength.exp()).sum();
        let next = (0..left.len()).filter(|&index| left[index].0 == best);
        next.map(|i| left[i].1.exp() / total * likelihood(&[&left[..i], &left[i + 1..]].concat()))
            .sum()
    }

    #[test]
    fn estimated_variances_are_close_to_the_exact_ones() {
        const BOTS: usize = 240;
        for games in [BOTS as u32, 12 * BOTS as u32] {
            let table = |game: u32| {
                let key = sample_key(game + 1) as usize;
                let steps = [0, 1 + (key >> 16) % 100, 101 + (key >> 32) % 100];
                let bot = |seat: usize| ((key % BOTS + steps[seat]) % BOTS) as u32;
                [(1, 0), (2, 1), (2, 2)].map(|(rank, seat)| Place { rank, bot: bot(seat) })
            };
            let tables: Vec<_> = (0..games).map(table).collect();
            let rankings =
                tables.iter().zip(0..).map(|(places, unit)| Ranking { places, unit, times: 1 });
            let fit = Fit::new(BOTS + 1, rankings.collect());
            let mut errors = Vec::new();
            for (bot, estimate) in fit.contrasts_with_mean(BOTS).into_iter().enumerate().step_by(4)
            {
                let mut weights = vec![-1.0 / BOTS as f64; BOTS];
                weights[bot] += 1.0;
                weights.push(0.0);
                let (strength, variance) = fit.contrast(&weights);
                assert!((estimate.0 - strength).abs() < 1e-9);
                errors.push(((estimate.1 / variance).sqrt() - 1.0).abs());
            }
            errors.sort_by(f64::total_cmp);
            let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
            assert!(median < 0.02 && worst < 0.15, "{games} games: {median} {worst}");
        }
    }

    #[test]
    fn derivatives_match_the_sum_over_all_orders() {
        let strengths = [0.3, -1.2, 2.0, 0.0, -0.4, 1.1];
        for ranks in
            [[1, 2, 3, 4, 5, 6], [1, 2, 2, 2, 2, 2], [1, 1, 1, 4, 4, 6], [1, 2, 2, 2, 2, 6]]
        {
            let log_likelihood = |nudges: &[(usize, f64)]| {
                let mut bots: Vec<(u32, f64)> = ranks.into_iter().zip(strengths).collect();
                nudges.iter().for_each(|&(bot, nudge)| bots[bot].1 += nudge);
                likelihood(&bots).ln()
            };
            let places: Vec<Place> =
                ranks.into_iter().zip(0..).map(|(rank, bot)| Place { rank, bot }).collect();
            let mut terms = Terms::default();
            terms.compute(&places, &strengths.map(f64::exp));
            let step = 1e-3;
            for i in 0..6 {
                let slope = |j, nudge| {
                    (log_likelihood(&[(i, step), (j, nudge)])
                        - log_likelihood(&[(i, -step), (j, nudge)]))
                        / (2.0 * step)
                };
                assert!((terms.gradient[i] - slope(0, 0.0)).abs() < 1e-4, "{ranks:?}");
                for j in 0..6 {
                    let curvature = (slope(j, step) - slope(j, -step)) / (2.0 * step);
                    assert!((terms.hessian[i * 6 + j] - curvature).abs() < 1e-3, "{ranks:?}");
                }
            }
        }
    }
}
