//! Ratings on the Elo scale, with intervals and tiers.

use std::ops::Range;

use dealer_common::sort::sort_indices;

use super::{
    Tally, Z95,
    plackett_luce::{Fit, Place, Ranking},
};
use crate::{Record, schedule::Design};

pub(super) const AVERAGE: f64 = 1500.0;
/// 400 points are odds of ten to one.
pub(super) const POINTS: f64 = 400.0 / std::f64::consts::LN_10;
/// In a larger league, the intervals are estimated, since exact ones take cubic time.
const MAX_EXACT_FIELD: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    /// The 95% interval.
    pub low: f64,
    pub high: f64,
    /// Counted from 1, down the standings. No bot in a tier is significantly weaker than the tier's
    /// best by both rating and score.
    pub tier: usize,
}

impl Rating {
    pub(super) fn variance(&self) -> f64 {
        ((self.high - self.low) / (2.0 * Z95)).powi(2)
    }
}

/// The rankings of many games, stored compactly.
#[derive(Default)]
pub struct Results {
    places: Vec<Place>,
    games: Vec<(Range<u32>, u64)>,
    /// By entrant. Empty if only ranks were added; then the tiers follow the ratings alone.
    tallies: Vec<Tally>,
}

impl Results {
    pub fn add(&mut self, record: &Record) {
        for (seat, &entrant) in record.seats.iter().enumerate() {
            self.tallies.resize(self.tallies.len().max(entrant + 1), Tally::default());
            self.tallies[entrant].add(record, seat);
        }
        if record.seats.len() == 1 {
            return self.add_solo(record);
        }
        self.add_ranks(record.seats.iter().copied().zip(record.ranks.iter().copied()), record.deal);
    }

    /// A lone seat is ranked against the puzzle, which is rated as if it were a bot.
    fn add_solo(&mut self, record: &Record) {
        let (own, puzzle) = if record.winners.is_empty() { (2, 1) } else { (1, 2) };
        self.add_ranks([(record.seats[0], own), (PUZZLE.into(), puzzle)].into_iter(), record.deal);
    }

    /// Each entrant with its rank. Games with the same `deal` are not taken to be independent.
    pub fn add_ranks(&mut self, ranks: impl Iterator<Item = (usize, u32)>, deal: u64) {
        let start = self.places.len();
        self.places.extend(ranks.map(|(bot, rank)| Place { rank: rank as u16, bot: bot as u16 }));
        self.places[start..].sort_unstable();
        self.games.push((start as u32..self.places.len() as u32, deal));
    }

    fn rankings(&self) -> impl Iterator<Item = Ranking<'_>> {
        let places = |range: &Range<u32>| &self.places[range.start as usize..range.end as usize];
        self.games.iter().map(move |(range, unit)| Ranking { places: places(range), unit: *unit })
    }

    /// A rating for each entrant.
    pub fn rate(mut self, entrants: usize, design: &Design) -> Vec<Rating> {
        self.places.iter_mut().for_each(|place| place.bot = place.bot.min(entrants as u16));
        let has_scores = !self.tallies.is_empty();
        self.tallies.resize(entrants, Tally::default());
        let mut has_played = vec![false; entrants + 1];
        self.places.iter().for_each(|place| has_played[usize::from(place.bot)] = true);
        let field = Field { has_played, tallies: &self.tallies, has_scores };
        let joint = Fit::new(entrants + 1, self.rankings().collect());
        if let Design::Gauntlet { staff, .. } = *design {
            let mut games = vec![Vec::new(); entrants + 1];
            for ranking in self.rankings() {
                let bots = ranking.places.iter().map(|place| usize::from(place.bot));
                bots.filter(|&bot| bot >= staff).for_each(|bot| games[bot].push(ranking));
            }
            let estimate = |bot| match bot < staff {
                true => joint.contrast(&against_mean(entrants + 1, bot, 0..staff)),
                false => Self::against_staff(&games[bot], bot, staff),
            };
            let estimates: Vec<_> = (0..entrants).map(estimate).collect();
            return field.ratings(&estimates, |a, b| estimates[a].1 + estimates[b].1);
        }
        if entrants > MAX_EXACT_FIELD {
            let estimates = joint.contrasts_with_mean(entrants);
            return field.ratings(&estimates, |a, b| estimates[a].1 + estimates[b].1);
        }
        let contrast = |bot, others| joint.contrast(&against_mean(entrants + 1, bot, others));
        let estimates: Vec<_> = (0..entrants).map(|bot| contrast(bot, 0..entrants)).collect();
        field.ratings(&estimates, |a, b| contrast(a, b..b + 1).1)
    }

    /// Estimates a candidate's strength from its own games alone, so that no classmate affects it.
    fn against_staff(games: &[Ranking], candidate: usize, staff: usize) -> (f64, f64) {
        let mut own = Self::default();
        let renumber =
            |bot: usize| if bot < staff { bot } else { staff + usize::from(bot != candidate) };
        for ranking in games {
            let ranks =
                ranking.places.iter().map(|place| (renumber(place.bot.into()), place.rank.into()));
            own.add_ranks(ranks, ranking.unit);
        }
        Fit::new(staff + 2, own.rankings().collect()).contrast(&against_mean(
            staff + 2,
            staff,
            0..staff,
        ))
    }
}

const PUZZLE: u16 = u16::MAX;

/// The weights that compare `bot` with the mean of `others`.
fn against_mean(bots: usize, bot: usize, others: Range<usize>) -> Vec<f64> {
    let mut weights = vec![0.0; bots];
    let share = 1.0 / others.len() as f64;
    weights[others].fill(-share);
    weights[bot] += 1.0;
    weights
}

/// Best first: by score, and where that is equal by rating. The sort is stable.
pub(super) fn sort_by_score(order: &mut [usize], tallies: &[Tally], ratings: &[Rating]) {
    sort_indices(order, &|a, b| {
        let by_rating = ratings[b].value.total_cmp(&ratings[a].value);
        tallies[b].score().total_cmp(&tallies[a].score()).then(by_rating)
    });
}

/// What tiers depend on besides the strengths.
struct Field<'a> {
    has_played: Vec<bool>,
    tallies: &'a [Tally],
    has_scores: bool,
}

impl Field<'_> {
    /// Makes ratings and tiers from each strength and its variance. `variance_between` gives the
    /// variance of a difference. Bots that have not played yet form the last tier.
    fn ratings(
        &self,
        estimates: &[(f64, f64)],
        variance_between: impl Fn(usize, usize) -> f64,
    ) -> Vec<Rating> {
        let on_scale = |strength: f64| ((AVERAGE + POINTS * strength) * 10.0).round() / 10.0;
        let rating = |&(strength, variance): &(f64, f64)| {
            let [value, low, high] =
                [0.0, -Z95, Z95].map(|z| on_scale(strength + z * variance.sqrt()));
            Rating { value, low, high, tier: 1 }
        };
        let mut ratings: Vec<Rating> = estimates.iter().map(rating).collect();
        let (mut order, waiting): (Vec<usize>, Vec<usize>) =
            (0..estimates.len()).partition(|&bot| self.has_played[bot]);
        sort_by_score(&mut order, self.tallies, &ratings);
        let threshold = threshold_for_all_pairs(estimates.len());
        // The tier's best by score, and by rating.
        let mut first = order.first().copied().unwrap_or(0);
        let (mut tier, mut strongest) = (1, first);
        for &bot in &order {
            let gap = estimates[strongest].0 - estimates[bot].0;
            if gap < 0.0 {
                strongest = bot;
            } else if (!self.has_scores || self.tallies[first].lead_over(&self.tallies[bot]) > Z95)
                && gap > threshold * variance_between(strongest, bot).sqrt()
            {
                (tier, first, strongest) = (tier + 1, bot, bot);
            }
            ratings[bot].tier = tier;
        }
        for bot in waiting {
            ratings[bot].tier = tier + usize::from(!order.is_empty());
        }
        ratings
    }
}

/// How many standard errors apart two bots must be, so that equal bots are split into tiers at most
/// 5% of the time (Bonferroni). The normal quantile is formula 26.2.23 of Abramowitz and Stegun.
pub(super) fn threshold_for_all_pairs(bots: usize) -> f64 {
    let tail = 0.05 / (bots * bots.saturating_sub(1)).max(2) as f64;
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.515_517 + t * (0.802_853 + t * 0.010_328))
        / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)))
}
