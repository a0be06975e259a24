//! The exact count. The open cards are dealt one at a time, and partial deals that leave the same
//! state are merged, which makes a layered graph whose paths are the deals that fit the facts.

use std::ops::Range;

use super::{
    facts::Stop,
    odds::Odds,
    plan::{Group, Plan, Step},
};
use crate::Rng;

/// The maximum number of edges in the graph.
const BUDGET: usize = 400_000;

/// A lower bound that keeps the weight of a possible deal from rounding to 0.
const TINY: f64 = 1e-280;

#[derive(Clone, Copy, Debug)]
struct Edge {
    to: u32,
    group: u32,
}

#[derive(Clone, Debug)]
pub struct Count {
    pub placed: Vec<(usize, usize)>,
    pub groups: Vec<Group>,
    pub steps: Vec<Step>,
    pub odds: Odds,
    /// The first node before each step, then the last node, then the number of nodes.
    layers: Vec<usize>,
    /// Each node's first edge.
    firsts: Vec<u32>,
    edges: Vec<Edge>,
    /// The number of ways to finish the deal from each node, times a factor for its layer.
    ways: Vec<f64>,
    /// The ratio of each layer's factor to the next one's, which keeps `ways` from overflowing.
    scales: Vec<f64>,
}

impl Count {
    pub fn new(plan: Plan, odds: Odds, effort: usize) -> Result<Self, Stop> {
        let Plan { placed, groups, steps, start } = plan;
        let (layers, firsts, edges, ways, scales) = Default::default();
        let mut count = Self { placed, groups, steps, odds, layers, firsts, edges, ways, scales };
        count.build(start, BUDGET * effort)?;
        count.count_backward();
        count.share_forward();
        Ok(count)
    }

    fn build(&mut self, start: u64, budget: usize) -> Result<(), Stop> {
        let (mut states, mut next_states) = (vec![start], Vec::new());
        // A hash table of nodes. Entries from earlier layers count as empty, so it is never
        // cleared.
        let mut table = Vec::new();
        let mut base = 1;
        self.layers.extend([0, base]);
        for step in &self.steps {
            let most = states.len() * step.choices.len();
            if self.edges.len() + most > budget {
                return Err(Stop::TooHard);
            }
            let size = (2 * most).next_power_of_two();
            table.resize(size.max(table.len()), 0u32);
            self.edges.reserve(most);
            for &state in &states {
                self.firsts.push(self.edges.len() as u32);
                for choice in step.choices.iter().filter(|choice| state & choice.places != 0) {
                    let next = (state - choice.place) & !choice.met;
                    let stuck = next & choice.places == 0 && next & choice.clauses != 0;
                    if stuck || (next + step.slack) & step.dead != 0 {
                        continue;
                    }
                    let hash = next.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    let mut slot = (hash >> (64 - size.ilog2())) as usize;
                    let to = loop {
                        match (table[slot] as usize).checked_sub(base) {
                            Some(known) if next_states[known] == next => break table[slot],
                            Some(_) => slot = (slot + 1) & (size - 1),
                            None => {
                                table[slot] = (base + next_states.len()) as u32;
                                next_states.push(next);
                                break table[slot];
                            }
                        }
                    };
                    self.edges.push(Edge { to, group: choice.group });
                }
            }
            if next_states.is_empty() {
                return Err(Stop::Impossible);
            }
            base += next_states.len();
            self.layers.push(base);
            std::mem::swap(&mut states, &mut next_states);
            next_states.clear();
        }
        self.firsts.push(self.edges.len() as u32);
        Ok(())
    }

    fn count_backward(&mut self) {
        self.ways = vec![1.0; self.firsts.len()];
        self.scales = vec![1.0; self.steps.len()];
        let mut largest = 1.0_f64;
        for step in (0..self.steps.len()).rev() {
            let scale = largest.recip();
            (self.scales[step], largest) = (scale, 0.0);
            for node in self.nodes(step) {
                let sum: f64 =
                    self.edges(node).iter().map(|edge| self.ways[edge.to as usize]).sum();
                self.ways[node] = if sum > 0.0 { (sum * scale).max(TINY) } else { 0.0 };
                largest = largest.max(self.ways[node]);
            }
        }
    }

    fn share_forward(&mut self) {
        for &(card, owner) in &self.placed {
            self.odds.add(card, owner, 1.0);
        }
        let (mut chances, mut next) = (vec![1.0], Vec::new());
        let mut shares = vec![0.0; self.groups.len()];
        for step in 0..self.steps.len() {
            next.resize(self.nodes(step + 1).len(), 0.0);
            self.advance(step, &chances, |to, group, chance| {
                next[to] += chance;
                shares[group] += chance;
            });
            for (group, share) in self.groups.iter().zip(&mut shares) {
                let each_place = std::mem::take(share) / group.room as f64;
                for &(owner, room) in &group.members {
                    self.odds.add(self.steps[step].card, owner, each_place * room as f64);
                }
            }
            std::mem::swap(&mut chances, &mut next);
            next.clear();
        }
        self.odds.normalize();
    }

    /// The nodes before a step.
    pub fn nodes(&self, step: usize) -> Range<usize> {
        self.layers[step]..self.layers[step + 1]
    }

    fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.firsts[node] as usize..self.firsts[node + 1] as usize]
    }

    /// Splits the chance of each node before a step among its edges, and reports each share with
    /// the node that it reaches (counted within its layer) and the group that takes the card.
    pub fn advance(&self, step: usize, chances: &[f64], mut flow: impl FnMut(usize, usize, f64)) {
        let nodes = self.nodes(step);
        let base = nodes.end;
        for (node, &chance) in nodes.zip(chances).filter(|(_, chance)| **chance > 0.0) {
            let each_way = chance.max(TINY) * self.scales[step] / self.ways[node];
            for edge in self.edges(node) {
                let ways = self.ways[edge.to as usize];
                let share = if ways > 0.0 { (each_way * ways).max(TINY) } else { 0.0 };
                flow(edge.to as usize - base, edge.group as usize, share);
            }
        }
    }

    /// Each card's owner in a deal drawn uniformly.
    pub fn sample(&self, rng: &Rng) -> Vec<usize> {
        let mut owners = vec![0; self.placed.len() + self.steps.len()];
        for &(card, owner) in &self.placed {
            owners[card] = owner;
        }
        let mut places: Vec<Vec<usize>> = (self.groups.iter())
            .map(|group| {
                group.members.iter().flat_map(|&(owner, room)| std::iter::repeat_n(owner, room))
            })
            .map(Iterator::collect)
            .collect();
        let mut node = 0;
        for (step, scale) in self.steps.iter().zip(&self.scales) {
            let mut left = rng.fraction() * self.ways[node] / scale;
            let mut group = 0;
            for edge in self.edges(node).iter().filter(|edge| self.ways[edge.to as usize] > 0.0) {
                (node, group) = (edge.to as usize, edge.group as usize);
                left -= self.ways[node];
                if left < 0.0 {
                    break;
                }
            }
            let place = rng.below(places[group].len());
            owners[step.card] = places[group].swap_remove(place);
        }
        owners
    }
}
