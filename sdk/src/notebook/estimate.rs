//! Estimates the odds when an exact count is too much work, by a random walk over the deals that
//! fit.

use super::{facts::Facts, odds::Odds, proof::Proofs, set::Set, walk::Walk};
use crate::Rng;

/// `LOOKS` is how many deals are sampled, and `STRIDE` is the work that the walk does between them.
const LOOKS: usize = 1000;
const STRIDE: usize = 600;
/// One sampled deal in this many is kept as a starting point for `sample`.
const KEEP: usize = 16;

#[derive(Clone, Debug)]
pub struct Estimate {
    pub odds: Odds,
    pub likeliest: (Set, f64),
    walk: Option<Walk>,
    kept: Vec<Vec<usize>>,
}

impl Estimate {
    pub fn new(proofs: &Proofs) -> Self {
        let facts = &proofs.facts;
        let mut odds = rough_odds(facts);
        // A fixed seed makes the estimate depend on the facts alone.
        let rng = Rng::new(0);
        let walk = Walk::new(facts, &proofs.deal).mended(&rng);
        let (mut kept, mut solutions) = (Vec::new(), Vec::new());
        if let Some(walk) = &walk {
            let mut deal = walk.start();
            walk.wander(&mut deal, STRIDE * LOOKS / 8, &rng);
            for look in 0..LOOKS {
                walk.wander(&mut deal, STRIDE, &rng);
                walk.owners(&deal).for_each(|(card, owner)| odds.add(card, owner, 1.0));
                let solution = walk.owners(&deal).filter(|&(_, owner)| owner >= facts.seats);
                solutions.push(solution.map(|(card, _)| card).collect());
                if look % KEEP == 0 {
                    kept.push(deal.clone());
                }
            }
        }
        odds.normalize();
        let likeliest = likeliest(facts, &odds, solutions);
        Self { odds, likeliest, walk, kept }
    }

    /// Each card's owner in a deal that fits, if any was found.
    pub fn sample(&self, rng: &Rng) -> Option<Vec<usize>> {
        let walk = self.walk.as_ref()?;
        let mut deal = rng.pick(&self.kept);
        let work = STRIDE + 8 * deal.len();
        walk.wander(&mut deal, work, rng);
        let mut owners = vec![0; deal.len()];
        walk.owners(&deal).for_each(|(card, owner)| owners[card] = owner);
        Some(owners)
    }
}

/// Odds that respect only the sizes of the hands, by scaling rows and columns in turn. They weigh
/// as much as one sampled deal, so that no place that is still possible gets 0.
fn rough_odds(facts: &Facts) -> Odds {
    let open = facts.open();
    let mut pulls = vec![1.0; facts.owners()];
    let mut totals = vec![0.0; facts.cards];
    for round in 0..=8 {
        for (owner, pull) in pulls.iter_mut().enumerate().filter(|_| round > 0) {
            let cards = facts.may[owner] & open;
            if !cards.is_empty() {
                let drawn: f64 = cards.iter().map(|card| 1.0 / totals[card]).sum();
                *pull = facts.room(owner, open) as f64 / drawn;
            }
        }
        totals.fill(0.0);
        for (may, pull) in facts.may.iter().zip(&pulls) {
            may.iter().for_each(|card| totals[card] += pull);
        }
    }
    let mut odds = Odds::new(facts);
    for (owner, may) in facts.may.iter().enumerate() {
        may.iter().for_each(|card| odds.add(card, owner, pulls[owner] / totals[card]));
    }
    odds
}

/// The commonest of the `solutions` seen or, if none is common, the one with the likeliest cards.
fn likeliest(facts: &Facts, odds: &Odds, mut solutions: Vec<Set>) -> (Set, f64) {
    solutions.sort_unstable();
    let runs = solutions.chunk_by(|one, other| one == other);
    if let Some(run) = runs.max_by_key(|run| run.len()).filter(|run| run.len() >= LOOKS / 20) {
        return (run[0], run.len() as f64 / (LOOKS + 1) as f64);
    }
    let open = facts.open();
    // Approximate a solution's chance as if the open cards were drawn one by one, in proportion to
    // their chances.
    let chance = |solution: Set| {
        let mut chance = 1.0;
        for part in facts.seats..facts.owners() {
            let mut room = facts.room(part, open) as f64;
            let mut weight = room;
            for card in (solution & open & facts.may[part]).iter() {
                chance *= (room * odds.get(card, part) / weight).min(1.0);
                room -= 1.0;
                weight -= odds.get(card, part);
            }
        }
        chance
    };
    let rated = solutions.into_iter().map(|solution| (solution, chance(solution)));
    rated.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_else(|| {
        let favourites = odds.favourites(facts);
        (favourites, chance(favourites))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notebook::{count::Count, plan::plan, proof::prove};

    /// Facts that are true of the deal in which five seats and the solution take cards in turn.
    fn random_facts(rng: &Rng) -> Facts {
        let may = vec![Set::below(18); 6];
        let mut facts = Facts::new(18, 5, vec![3; 6], may);
        for _ in 0..rng.below(40) {
            let (seat, cards) = (rng.below(5), (0..3).map(|_| rng.below(18)).collect::<Set>());
            if cards.iter().any(|card| card % 6 == seat) {
                facts.holds_one_of(seat, cards);
            } else {
                facts.holds_none(seat, cards);
            }
        }
        for _ in 0..rng.below(3) {
            // Two cards of the solution, and one that is not.
            facts.not_all_hidden([5, 11, 6 * rng.below(3) + rng.below(5)].into_iter().collect());
        }
        facts
    }

    #[test]
    fn agrees_with_the_exact_count() {
        let mut errors = Vec::new();
        for seed in 0..30 {
            let facts = random_facts(&Rng::new(seed));
            let exact =
                Count::new(plan(facts.clone()).unwrap(), Odds::new(&facts), 1).unwrap().odds;
            let estimate = Estimate::new(&prove(facts).unwrap()).odds;
            for (card, owner) in (0..18).flat_map(|card| (0..6).map(move |owner| (card, owner))) {
                let [exact, estimate] = [&exact, &estimate].map(|odds| odds.get(card, owner));
                assert_eq!((estimate == 0.0, estimate == 1.0), (exact == 0.0, exact == 1.0));
                errors.extend((exact > 0.0).then_some((estimate - exact).abs()));
            }
        }
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        let worst = errors.into_iter().fold(0.0, f64::max);
        assert!(mean < 0.02 && worst < 0.2, "errors: mean {mean}, worst {worst}");
    }
}
