//! Deals that fit the facts, drawn in proportion to how well they explain the other seats' choices.

use std::collections::BTreeMap;

use dealer_sdk::{Rng, deduction::View};

use super::{
    habits::Habits,
    numbered_view::{Deal, NumberedView},
};

/// How many deals are drawn from an exact notebook. An approximate notebook is slower, so only one
/// deal for each walk is drawn from it.
const DRAWS: usize = 200;
/// The number of walks, the deals kept from each walk, and the steps between two kept deals.
const WALKS: usize = 32;
const LOOKS: usize = 12;
const STRIDE: usize = 12;

pub struct Belief {
    pub worlds: Vec<World>,
}

pub struct World {
    pub deal: Vec<u16>,
    pub solution: [usize; 3],
}

impl Belief {
    /// Draws deals from the notebook, favours those that best explain the accusations, and starts a
    /// random walk from each by the Metropolis rule. `None` if the notebook finds no deal.
    pub fn new(view: &View, numbered: &NumberedView) -> Option<Self> {
        let (rng, mut habits) = (view.rng(), Habits::new(numbered));
        let mut drawn = Vec::new();
        for _ in 0..if view.notebook().is_exact() { DRAWS } else { WALKS } {
            let deal = numbered.sample(view)?;
            drawn.push((habits.log_likelihood(&deal), deal));
        }
        let best = drawn.iter().map(|(fit, _)| *fit).fold(f64::MIN, f64::max);
        let weight = |fit: f64| (fit - best).exp();
        let spacing = drawn.iter().map(|(fit, _)| weight(*fit)).sum::<f64>() / WALKS as f64;

        let mut worlds = Vec::new();
        let mut credit = rng.fraction() * spacing;
        for (fit, deal) in drawn {
            credit += weight(fit);
            while credit >= spacing {
                credit -= spacing;
                let (mut deal, mut fit) = (deal.clone(), fit);
                for _ in 0..LOOKS {
                    (0..STRIDE).for_each(|_| step(numbered, &mut habits, &mut deal, &mut fit, rng));
                    worlds.push(World { solution: numbered.solution(&deal), deal: deal.clone() });
                }
            }
        }
        Some(Self { worlds })
    }

    pub fn likeliest(&self) -> [usize; 3] {
        let mut tallies = BTreeMap::new();
        self.worlds.iter().for_each(|world| *tallies.entry(world.solution).or_insert(0) += 1);
        tallies.into_iter().max_by_key(|&(_, tally)| tally).unwrap_or_default().0
    }
}

/// Tries to swap two cards, one of which is often from the solution, as that is what matters.
fn step(numbered: &NumberedView, habits: &mut Habits, deal: &mut Deal, fit: &mut f64, rng: &Rng) {
    let one = rng.pick(&numbered.open);
    let other = if rng.below(2) == 0 {
        rng.pick(&numbered.open)
    } else {
        let kind = numbered.categories.iter().take_while(|cards| !cards.contains(&one)).count();
        numbered.solution(deal)[kind]
    };
    if deal[one] == deal[other] {
        return;
    }
    deal.swap(one, other);
    let is_hidden = |card: usize| usize::from(deal[card]) == numbered.seats;
    let keeps_solution_whole = !(is_hidden(one) || is_hidden(other))
        || numbered.categories.iter().any(|cards| cards.contains(&one) && cards.contains(&other));
    if keeps_solution_whole && numbered.fits(deal, one) && numbered.fits(deal, other) {
        let new_fit = habits.log_likelihood(deal);
        if rng.fraction() < (new_fit - *fit).exp() {
            *fit = new_fit;
            return;
        }
    }
    deal.swap(one, other);
}
