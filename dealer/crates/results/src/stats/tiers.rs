//! Groups bots into tiers, within which the games cannot tell them apart.

use super::{Estimate, Rating, Tally, Z95};

/// Sorts entrants best first: by score, and where that is equal by rating. The sort is stable.
pub(super) fn sort_by_score(order: &mut [usize], tallies: &[Tally], ratings: &[Rating]) {
    order.sort_by(|&a, &b| {
        let by_rating = ratings[b].value.total_cmp(&ratings[a].value);
        tallies[b].score().total_cmp(&tallies[a].score()).then(by_rating)
    });
}

/// For standings that are ordered by score. A new tier must be weaker by both score and rating.
/// `error_between` gives the standard error of the difference between two ratings.
pub(super) fn by_score(
    estimates: &[Estimate],
    tallies: &[Tally],
    error_between: impl Fn(usize, usize) -> f64,
) -> Vec<Rating> {
    let rounded: Vec<Rating> = estimates.iter().map(|estimate| estimate.with_tier(0)).collect();
    let mut order = with_games(tallies);
    sort_by_score(&mut order, tallies, &rounded);
    let scores_differ = |one: usize, other: usize| tallies[one].lead_over(&tallies[other]) > Z95;
    split(estimates, &order, scores_differ, error_between)
}

/// For standings that are ordered by rating, because the bots' scores cannot be compared.
pub(super) fn by_rating(estimates: &[Estimate], tallies: &[Tally]) -> Vec<Rating> {
    let mut order = with_games(tallies);
    order.sort_by(|&a, &b| estimates[b].rating.total_cmp(&estimates[a].rating));
    split(
        estimates,
        &order,
        |_, _| true,
        |one, other| estimates[one].error_between(estimates[other]),
    )
}

fn with_games(tallies: &[Tally]) -> Vec<usize> {
    (0..tallies.len()).filter(|&bot| tallies[bot].games > 0).collect()
}

/// Goes down `order`, and starts a tier at each bot that is significantly weaker than the best of
/// the tier so far. The bots that are not in `order` form the last tier.
fn split(
    estimates: &[Estimate],
    order: &[usize],
    scores_differ: impl Fn(usize, usize) -> bool,
    error_between: impl Fn(usize, usize) -> f64,
) -> Vec<Rating> {
    let threshold = threshold_for_all_pairs(estimates.len());
    let (mut tiers, mut tier) = (vec![None; estimates.len()], 0);
    // The tier's first bot, and the one in it with the highest rating.
    let mut best: Option<(usize, usize)> = None;
    for &bot in order {
        let gap = |strongest: usize| estimates[strongest].rating - estimates[bot].rating;
        match best {
            Some((first, strongest)) if gap(strongest) < 0.0 => best = Some((first, bot)),
            Some((first, strongest))
                if !scores_differ(first, bot)
                    || gap(strongest) <= threshold * error_between(strongest, bot) => {}
            _ => (tier, best) = (tier + 1, Some((bot, bot))),
        }
        tiers[bot] = Some(tier);
    }
    estimates.iter().zip(tiers).map(|(it, own)| it.with_tier(own.unwrap_or(tier + 1))).collect()
}

/// How many standard errors apart two bots must be, so that equal bots are split into tiers at most
/// 5% of the time (Bonferroni). The normal quantile is formula 26.2.23 of Abramowitz and Stegun.
pub(super) fn threshold_for_all_pairs(bots: usize) -> f64 {
    let tail = 0.05 / (bots * bots.saturating_sub(1)).max(2) as f64;
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.515_517 + t * (0.802_853 + t * 0.010_328))
        / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)))
}
