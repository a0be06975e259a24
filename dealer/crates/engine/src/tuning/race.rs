//! Plays variants off on the same deals, and drops those that fall clearly behind.

use dealer_common::json::rounded;
use dealer_results::{
    stats::{SequentialTest, Z95},
    tuning::Score,
};

/// The most chance, over a whole race, that the best variant is dropped.
const RISK: f64 = 0.05;
/// The first round's deals. Each later round doubles the deals played so far.
const FIRST_ROUND: u32 = 96;

pub struct Race {
    /// By variant, then by deal.
    scores: Vec<Vec<f64>>,
    dropped: Vec<Option<u32>>,
    /// The deals of each round.
    rounds: Vec<u32>,
    played: usize,
}

impl Race {
    /// A variant that is never dropped plays `games` games.
    pub fn new(variants: usize, games: u32) -> Self {
        let (mut rounds, mut planned) = (Vec::new(), 0);
        while planned < games {
            let deals = planned.max(FIRST_ROUND);
            // A short last round would cost a look, and tell little.
            let deals = if games - planned < deals + deals / 2 { games - planned } else { deals };
            rounds.push(deals);
            planned += deals;
        }
        Self {
            scores: vec![Vec::new(); variants],
            dropped: vec![None; variants],
            rounds,
            played: 0,
        }
    }

    /// The next round's number, from 1, and its deals. `None` once the race is over.
    pub fn next_round(&self) -> Option<(u32, u32)> {
        let deals = self.rounds.get(self.played).filter(|_| self.survivors().len() > 1)?;
        Some((self.played as u32 + 1, *deals))
    }

    pub fn survivors(&self) -> Vec<usize> {
        (0..self.scores.len()).filter(|&variant| self.dropped[variant].is_none()).collect()
    }

    /// Takes each survivor's scores on the round's deals.
    pub fn add_round(&mut self, scores: Vec<Vec<f64>>) {
        let survivors = self.survivors();
        survivors.iter().zip(scores).for_each(|(&variant, new)| self.scores[variant].extend(new));
        self.played += 1;
        // The risk is shared out among all the looks, and all the variants that could lead by luck.
        let looks = self.rounds.len() * (self.scores.len() - 1);
        let (leader, enough) = (self.order()[0], upper_quantile(RISK / looks as f64));
        for variant in survivors {
            let (gap, error) = gap(&self.scores[leader], &self.scores[variant], 1.0);
            if gap > enough * error {
                self.dropped[variant] = Some(self.played as u32);
            }
        }
    }

    /// Best first: those that lasted longest, and then by mean score.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.scores.len()).collect();
        order.sort_by(|&a, &b| mean(&self.scores[b]).total_cmp(&mean(&self.scores[a])));
        order.sort_by_key(|&variant| std::cmp::Reverse(self.dropped[variant].unwrap_or(u32::MAX)));
        order
    }

    pub fn dropped_in_round(&self, variant: usize) -> Option<u32> {
        self.dropped[variant]
    }

    /// When a variant stops depends on its results, so its interval is one that holds at any time.
    pub fn score(&self, variant: usize) -> Score {
        let mut test = SequentialTest::new(0.0);
        for score in &self.scores[variant] {
            test.add(2.0 * score - 1.0);
        }
        let (low, high) = test.interval();
        let [score_low, score_high] = [low, high].map(|end| rounded(f64::midpoint(end, 1.0)));
        Score { score: rounded(mean(&self.scores[variant])), score_low, score_high }
    }
}

/// The mean difference on the same deals, and the ends of its 95% interval if only the share `distinct`
/// of them are evidence.
pub fn difference(one: &[f64], other: &[f64], distinct: f64) -> [f64; 3] {
    let (gap, error) = gap(one, other, distinct);
    [gap, gap - Z95 * error, gap + Z95 * error].map(|it| rounded(it.clamp(-1.0, 1.0)))
}

pub fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len().max(1) as f64
}

/// The mean difference, and its standard error.
fn gap(one: &[f64], other: &[f64], distinct: f64) -> (f64, f64) {
    let gap = mean(one) - mean(other);
    let spread: f64 = one.iter().zip(other).map(|(a, b)| (a - b - gap).powi(2)).sum();
    // As if one more deal had gone each way, since a few deals may all agree by luck.
    (gap, (spread * distinct + 2.0).sqrt() / (one.len().max(1) as f64 * distinct))
}

/// The standard normal value that is exceeded with this chance (Abramowitz and Stegun, 26.2.22).
fn upper_quantile(chance: f64) -> f64 {
    let root = (-2.0 * chance.ln()).sqrt();
    root - (2.30753 + 0.27061 * root) / (1.0 + 0.99229 * root + 0.04481 * root * root)
}

#[cfg(test)]
mod tests {
    use dealer_games::seed::SeededRng;

    use super::*;

    /// Variants that win this many games in a hundred.
    fn raced(strengths: &[usize], rng: &mut SeededRng) -> Race {
        let mut race = Race::new(strengths.len(), 800);
        while let Some((_, deals)) = race.next_round() {
            let play = |variant: usize| {
                (0..deals)
                    .map(|_| f64::from(u8::from(rng.below(100) < strengths[variant])))
                    .collect()
            };
            race.add_round(race.survivors().into_iter().map(play).collect());
        }
        race
    }

    #[test]
    fn the_hopeless_go_early_and_the_close_play_on() {
        let race = raced(&[10, 60, 59], &mut SeededRng::new([0; 32], 0));
        assert_eq!([0, 1, 2].map(|variant| race.scores[variant].len()), [96, 800, 800]);
        assert_eq!(race.order()[2], 0);
    }

    #[test]
    fn a_variant_as_good_as_any_is_seldom_dropped_and_its_interval_holds() {
        let mut rng = SeededRng::new([0; 32], 1);
        let races: Vec<Race> = (0..200).map(|_| raced(&[50; 6], &mut rng)).collect();
        assert!(races.iter().filter(|race| race.dropped_in_round(0).is_some()).count() <= 10);
        let misses = |race: &&Race| {
            let Score { score_low, score_high, .. } = race.score(0);
            !(score_low..score_high).contains(&0.5)
        };
        assert!(races.iter().filter(misses).count() <= 10);
    }

    #[test]
    fn the_quantile_has_its_known_values() {
        assert!((upper_quantile(0.025) - Z95).abs() < 0.003);
        assert!((upper_quantile(0.001) - 3.090).abs() < 0.003);
    }
}
