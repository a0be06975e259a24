//! The table of each card's chance of being with each owner.

use super::{facts::Facts, set::Set};

/// The largest chance of something that is not proven.
pub const ALMOST: f64 = 1.0 - f64::EPSILON;

#[derive(Clone, Debug)]
pub struct Odds {
    owners: usize,
    chances: Vec<f64>,
}

impl Odds {
    /// A table with every chance set to 0.
    pub fn new(facts: &Facts) -> Self {
        Self { owners: facts.owners(), chances: vec![0.0; facts.cards * facts.owners()] }
    }

    pub fn get(&self, card: usize, owner: usize) -> f64 {
        self.chances[card * self.owners + owner]
    }

    pub fn add(&mut self, card: usize, owner: usize, weight: f64) {
        self.chances[card * self.owners + owner] += weight;
    }

    /// Makes each card's chances add up to 1, and exactly 1 only where there is no other owner.
    pub fn normalize(&mut self) {
        for row in self.chances.chunks_mut(self.owners) {
            let total: f64 = row.iter().sum();
            let is_placed = row.iter().filter(|&&chance| chance > 0.0).count() == 1;
            for chance in row.iter_mut().filter(|chance| **chance > 0.0) {
                *chance = if is_placed { 1.0 } else { (*chance / total).min(ALMOST) };
            }
        }
    }

    /// The cards that `owner` may hold, likeliest first.
    pub fn ranked(&self, owner: usize) -> Vec<usize> {
        let mut cards: Vec<_> = self.possible(owner).iter().collect();
        cards.sort_by(|&one, &other| self.get(other, owner).total_cmp(&self.get(one, owner)));
        cards
    }

    pub fn possible(&self, owner: usize) -> Set {
        let cards = 0..self.chances.len() / self.owners;
        cards.filter(|&card| self.get(card, owner) > 0.0).collect()
    }

    /// The solution made of the cards that are likeliest one by one. It may not fit the facts.
    pub fn favourites(&self, facts: &Facts) -> Set {
        let parts = facts.seats..facts.owners();
        parts.flat_map(|part| self.ranked(part).into_iter().take(facts.sizes[part])).collect()
    }
}
