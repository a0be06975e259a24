//! Finds the likeliest solution in the graph of an exact count, by branch and bound: each card in
//! turn is put in the solution or left out, and a branch is dropped once it is less likely than
//! the best solution so far.

use super::{count::Count, facts::Facts, set::Set};

/// After this many visits to nodes, the search returns the best solution found so far.
const BUDGET: usize = 2_000_000;

pub fn likeliest(count: &Count, facts: &Facts, effort: usize) -> (Set, f64) {
    let placed = count.placed.iter().filter(|&&(_, owner)| owner >= facts.seats);
    let missing = count.groups.iter().filter(|group| group.is_solution).map(|group| group.room);
    let favourites = count.odds.favourites(facts);
    let mut search =
        Search { count, favourites, best: (Set::EMPTY, 0.0), work: 0, budget: BUDGET * effort };
    search.descend(0, &[1.0], &placed.map(|&(card, _)| card).collect(), missing.sum());
    search.best
}

struct Search<'a> {
    count: &'a Count,
    favourites: Set,
    best: (Set, f64),
    work: usize,
    budget: usize,
}

impl Search<'_> {
    fn descend(&mut self, step: usize, chances: &[f64], chosen: &Set, missing: usize) {
        let chance: f64 = chances.iter().sum();
        // The margin keeps rounding from telling equal solutions apart.
        if chance <= self.best.1 * (1.0 + 1e-9) || (self.work > self.budget && self.best.1 > 0.0) {
            return;
        }
        if missing == 0 {
            self.best = (*chosen, chance);
            return;
        }
        let Count { steps, groups, .. } = self.count;
        let nodes = self.count.nodes(step + 1).len();
        self.work += 16 + chances.len() + nodes;
        let mut branches = [vec![0.0; nodes], vec![0.0; nodes]];
        self.count.advance(step, chances, |to, group, chance| {
            branches[usize::from(groups[group].is_solution)][to] += chance;
        });
        let card = steps[step].card;
        // Once a solution is known, skip a card if an interchangeable card before it was left out:
        // taking it would give an equally likely solution.
        let twin_left_out = step > 0
            && steps[step - 1].choices == steps[step].choices
            && !chosen.contains(steps[step - 1].card);
        let is_favourite = self.favourites.contains(card);
        for take in [is_favourite, !is_favourite] {
            if !take {
                self.descend(step + 1, &branches[0], chosen, missing);
            } else if !twin_left_out || self.best.1 == 0.0 {
                self.descend(step + 1, &branches[1], &(*chosen | Set::of(card)), missing - 1);
            }
        }
    }
}
