//! Moves from one deal that fits the facts to another.

use std::ops::Range;

use super::{facts::Facts, set::Set};
use crate::Rng;

/// After this many clause checks, the search for a deal that meets every clause gives up.
const BUDGET: usize = 3_000_000;

/// A deal is a list of cards, one for each place. The places of the open cards come first, owner
/// by owner.
#[derive(Clone, Debug)]
pub struct Walk {
    start: Vec<usize>,
    /// The owner of each place.
    owners: Vec<usize>,
    open_places: usize,
    hands: Vec<Hand>,
    /// The open places of the solution, and the sets of cards that may not all be there.
    hidden: Range<usize>,
    wrong: Vec<Set>,
}

#[derive(Clone, Debug)]
struct Hand {
    places: Range<usize>,
    may: Set,
    clauses: Vec<Set>,
}

impl Walk {
    /// The facts must be simplified, and `deal` must fit all but their clauses.
    pub fn new(facts: &Facts, deal: &[Set]) -> Self {
        let open = facts.open();
        let (mut start, mut owners, mut hands) = (Vec::new(), Vec::new(), Vec::new());
        for (owner, &cards) in deal.iter().enumerate() {
            start.extend((cards & open).iter());
            let places = owners.len()..start.len();
            owners.resize(start.len(), owner);
            hands.push(Hand { places, may: facts.may[owner], clauses: Vec::new() });
        }
        let open_places = start.len();
        for (owner, &cards) in deal.iter().enumerate() {
            start.extend((cards - open).iter());
            owners.resize(start.len(), owner);
        }
        for clause in &facts.clauses {
            hands[clause.owner].clauses.push(clause.cards);
        }
        let hidden = hands[facts.seats].places.start..open_places;
        Self { start, owners, open_places, hands, hidden, wrong: facts.wrong.clone() }
    }

    /// Swaps cards until the starting deal meets every clause. Each swap satisfies an unmet clause,
    /// and is chosen from a few random candidates to leave the fewest clauses unmet.
    pub fn mended(mut self, rng: &Rng) -> Option<Self> {
        let mut deal = self.start();
        let (mut work, mut sound_hands) = (0, 0);
        for hand in self.hands.iter().cycle() {
            work += 1 + hand.clauses.len();
            let unmet: Vec<_> = hand.unmet(&deal).collect();
            sound_hands = if unmet.is_empty() { sound_hands + 1 } else { 0 };
            if sound_hands == self.hands.len() {
                break;
            } else if work > BUDGET {
                return None;
            } else if unmet.is_empty() {
                continue;
            }
            let clause = rng.pick(&unmet);
            let sources: Vec<_> =
                (0..self.open_places).filter(|&place| clause.contains(deal[place])).collect();
            let mut best = None;
            for _ in 0..16 {
                let (from, to) =
                    (rng.pick(&sources), hand.places.start + rng.below(hand.places.len()));
                let giver = &self.hands[self.owners[from]];
                if giver.may.contains(deal[to]) {
                    let unmet_before = giver.unmet(&deal).count();
                    deal.swap(from, to);
                    let unmet = hand.unmet(&deal).count() + giver.unmet(&deal).count();
                    deal.swap(from, to);
                    work += hand.clauses.len() + 2 * giver.clauses.len();
                    let swap = (unmet as isize - unmet_before as isize, from, to);
                    best = Some(best.map_or(swap, |best| swap.min(best)));
                }
            }
            work += self.open_places / 8;
            if let Some((_, from, to)) = best {
                deal.swap(from, to);
            }
            // Some cards can move only in longer cycles.
            self.wander(&mut deal, 30, rng);
        }
        while self.is_wrong(&deal) {
            work += 30 + self.wrong.len();
            if work > BUDGET {
                return None;
            }
            self.wander(&mut deal, 30, rng);
        }
        self.start = deal;
        Some(self)
    }

    /// Whether the solution of `deal` has all the cards of a wrong accusation.
    fn is_wrong(&self, deal: &[usize]) -> bool {
        let hidden = &deal[self.hidden.clone()];
        self.wrong.iter().any(|cards| cards.iter().all(|card| hidden.contains(&card)))
    }

    pub fn start(&self) -> Vec<usize> {
        self.start.clone()
    }

    /// Each card with its owner.
    pub fn owners(&self, deal: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        deal.iter().copied().zip(self.owners.iter().copied())
    }

    /// Passes cards round random cycles of places, undoing each pass that breaks a fact. A pass and
    /// its reverse are equally likely, so in the long run all reachable deals are equally likely
    /// too.
    pub fn wander(&self, deal: &mut [usize], work: usize, rng: &Rng) {
        if self.open_places == 0 {
            return;
        }
        // The number of passes must not depend on the deals visited, or the walk would favour some
        // of them.
        let clauses: usize = self.hands.iter().map(|hand| hand.clauses.len()).sum();
        let passes = work.div_ceil(3 + clauses / self.hands.len() / 2);
        let mut circle = Vec::new();
        for _ in 0..passes {
            let length = 2 + rng.bits().trailing_zeros() as usize / 2;
            circle.clear();
            circle.extend((0..length).map(|_| rng.below(self.open_places)));
            circle.windows(2).for_each(|pair| deal.swap(pair[0], pair[1]));
            let hand = |place: usize| &self.hands[self.owners[place]];
            let fits = circle.iter().all(|&place| hand(place).may.contains(deal[place]))
                && circle.iter().all(|&place| hand(place).unmet(deal).next().is_none())
                && !(circle.iter().any(|place| self.hidden.contains(place)) && self.is_wrong(deal));
            if !fits {
                circle.windows(2).rev().for_each(|pair| deal.swap(pair[0], pair[1]));
            }
        }
    }
}

impl Hand {
    fn unmet<'a>(&'a self, deal: &[usize]) -> impl Iterator<Item = &'a Set> {
        let cards = &deal[self.places.clone()];
        self.clauses.iter().filter(|clause| !cards.iter().any(|&card| clause.contains(card)))
    }
}
