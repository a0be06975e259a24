//! Counts the deals that fit some facts. It uses the notebook if it can, and otherwise deals one
//! whole hand at a time.
//!
//! The notebook deals card by card and tracks every refutation whose card was not seen, so a
//! spectator's long notes are too much for it. Dealing whole hands needs to track only the cards
//! that are left, and most of those are interchangeable for the remaining hands.

use std::collections::HashMap;

use dealer_sdk::Holder;

use super::facts::{Fact, Layout, Notebook};

/// The most steps that are spent on choosing hands. They take a few seconds.
const BUDGET: usize = 300_000_000;
/// The most counts that are remembered, which bounds the memory.
const MAX_KEPT: usize = 6_000_000;

/// With more open cards than this, there are so many possible hands that it is better to let the
/// notebook try for longer.
const FEW_CARDS: usize = 21;
/// How many times its usual budget the notebook then gets. That takes up to about 500 MB.
const EFFORT: usize = 60;

/// A bit for each card whose place is not proven.
type Cards = u64;

pub struct Count {
    /// By card: the chance of each hand, and then that of the solution.
    pub chances: Vec<Vec<f64>>,
    pub likeliest: (Vec<usize>, f64),
}

/// A hand or the solution, without its proven cards.
struct Owner {
    may: Cards,
    room: u32,
    one_of: Vec<Cards>,
    not_all: Vec<Cards>,
}

/// Counts exactly with whichever method finishes, or returns `None`. `notebook` must already
/// contain `facts`.
pub fn count(layout: &Layout, facts: &[&Fact], notebook: &Notebook) -> Option<Count> {
    let open = (0..layout.cards()).filter(|&card| notebook.holder(card).is_none()).count();
    let effort = if open > FEW_CARDS { EFFORT } else { 1 };
    count_by_card(layout, &notebook.clone().with_effort(effort))
        .or_else(|| count_by_hand(layout, facts, notebook))
}

fn count_by_card(layout: &Layout, notebook: &Notebook) -> Option<Count> {
    let likeliest = notebook.is_exact().then(|| notebook.likeliest())??;
    Some(Count { chances: layout.by_card(&|card, at| notebook.probability(card, at)), likeliest })
}

/// Counts hand by hand. Returns `None` if that is too much work or no deal fits. `notebook` must
/// already contain `facts`.
pub fn count_by_hand(layout: &Layout, facts: &[&Fact], notebook: &Notebook) -> Option<Count> {
    let holders = layout.holders();
    let placed: Vec<_> = (0..layout.cards()).map(|card| notebook.holder(card)).collect();
    let open: Vec<usize> = (0..placed.len()).filter(|&card| placed[card].is_none()).collect();
    if open.len() >= Cards::BITS as usize {
        return None;
    }
    let owner = |&holder: &Holder| Owner::new(layout, facts, notebook, &open, holder);
    let owners: Vec<Owner> = holders.iter().map(owner).collect();
    let mut order: Vec<usize> = (0..owners.len()).collect();
    // Hands of which little is known are dealt last, because most cards are interchangeable for
    // them.
    order.sort_by(|&a, &b| owners[a].freedom().total_cmp(&owners[b].freedom()));

    let mut chances = layout.by_card(&|card, holder| f64::from(placed[card] == Some(holder)));
    let (mut counter, mut likeliest) = (Counter::new(&owners, open.len()), (0, 0.0));
    // Only the first hand is dealt before interchangeable cards are merged, so each owner is put
    // first in turn to get its own chances.
    for &first in &order {
        counter.put_first(first, &order);
        let (classes, mut total, mut best) = (counter.stages[0].classes.clone(), 0.0, (0, 0.0));
        let mut held = vec![0.0; classes.len()];
        counter.each_hand(0, counter.all, &mut |hand, alike, ways| {
            total += alike * ways;
            best = if ways > best.1 { (hand, ways) } else { best };
            for (sum, class) in held.iter_mut().zip(&classes) {
                *sum += alike * ways * f64::from((hand & class).count_ones());
            }
        });
        if counter.work > BUDGET || total == 0.0 {
            return None;
        }
        for (bit, &card) in open.iter().enumerate() {
            let class = classes.iter().position(|class| class >> bit & 1 == 1)?;
            chances[card][first] = held[class] / f64::from(classes[class].count_ones()) / total;
        }
        if holders[first] == Holder::Solution {
            likeliest = (best.0, best.1 / total);
        }
    }
    chances.iter_mut().for_each(|row| round_off(row));
    let is_hidden = |&card: &usize| match open.binary_search(&card) {
        Ok(bit) => likeliest.0 >> bit & 1 == 1,
        Err(_) => placed[card] == Some(Holder::Solution),
    };
    Some(Count { chances, likeliest: ((0..placed.len()).filter(is_hidden).collect(), likeliest.1) })
}

/// Makes a card's chance exactly 1 where it has no other place, and less than 1 elsewhere.
fn round_off(row: &mut [f64]) {
    let is_placed = row.iter().filter(|&&chance| chance > 0.0).count() == 1;
    for chance in row.iter_mut().filter(|chance| **chance > 0.0) {
        *chance = if is_placed { 1.0 } else { chance.min(1.0 - f64::EPSILON) };
    }
}

impl Owner {
    fn new(
        layout: &Layout,
        facts: &[&Fact],
        notebook: &Notebook,
        open: &[usize],
        holder: Holder,
    ) -> Self {
        let bits = |cards: &[usize]| -> Cards {
            let bits = cards.iter().filter_map(|card| open.binary_search(card).ok());
            bits.map(|bit| 1 << bit).sum()
        };
        let candidates = notebook.candidates(holder);
        let may = bits(&candidates);
        let (size, mut one_of, mut not_all) = match holder {
            Holder::Seat(hand) => (layout.hand_sizes[hand], Vec::new(), Vec::new()),
            _ => (3, layout.categories.clone().map(Vec::from_iter).to_vec(), Vec::new()),
        };
        for fact in facts {
            match fact {
                Fact::HoldsOneOf(hand, cards) if holder == Holder::Seat(*hand) => {
                    one_of.push(cards.clone());
                }
                Fact::NotSolution(cards)
                    if holder == Holder::Solution
                        && cards.iter().all(|card| candidates.contains(card)) =>
                {
                    not_all.push(bits(cards));
                }
                _ => {}
            }
        }
        one_of.retain(|cards| cards.iter().all(|&card| notebook.holder(card) != Some(holder)));
        let proven = candidates.len() - may.count_ones() as usize;
        let one_of = one_of.iter().map(|cards| bits(cards) & may).collect();
        Self { may, room: size.saturating_sub(proven) as u32, one_of, not_all }
    }

    /// Roughly how many hands it may have.
    fn freedom(&self) -> f64 {
        let (may, room) = (self.may.count_ones(), self.room);
        let missed = |cards: &Cards| choose(may - cards.count_ones(), room) / choose(may, room);
        choose(may, room) * self.one_of.iter().map(|cards| 1.0 - missed(cards)).product::<f64>()
    }
}

fn choose(all: u32, some: u32) -> f64 {
    (0..some).fold(1.0, |ways, k| ways * f64::from(all.saturating_sub(k)) / f64::from(k + 1))
}

/// The lowest `count` of `cards`.
fn lowest(cards: Cards, count: u32) -> Cards {
    cards ^ (0..count).fold(cards, |rest, _| rest & rest.wrapping_sub(1))
}

/// The dealing of one hand.
struct Stage<'a> {
    owner: &'a Owner,
    /// The sets of cards that neither this owner nor a later one can tell apart.
    classes: Vec<Cards>,
    /// The cards that a later owner may hold.
    wanted_later: Cards,
    /// In how many ways this hand and the later ones can be dealt, by the cards that are left.
    known: HashMap<Cards, f64>,
}

struct Counter<'a> {
    owners: &'a [Owner],
    all: Cards,
    stages: Vec<Stage<'a>>,
    work: usize,
}

/// Receives a hand, the number of hands that are equivalent to it, and the number of ways to deal
/// the later hands.
type Visit<'a> = &'a mut dyn FnMut(Cards, f64, f64);

impl<'a> Counter<'a> {
    fn new(owners: &'a [Owner], cards: usize) -> Self {
        Self { owners, all: (1 << cards) - 1, stages: Vec::new(), work: 0 }
    }

    /// Owners must be put first in `order`, so that the stages after this one's place can be kept.
    fn put_first(&mut self, first: usize, order: &[usize]) {
        let place = order.iter().take_while(|&&owner| owner != first).count();
        let kept = self.stages.split_off((place + 1).min(self.stages.len()));
        let turns = [first].into_iter().chain(order.iter().copied().filter(|&it| it != first));
        let (mut classes, mut wanted_later) = (vec![self.all], 0);
        self.stages.clear();
        for owner in turns.rev().map(|owner| &self.owners[owner]) {
            for set in owner.one_of.iter().chain(&owner.not_all).chain([&owner.may]) {
                classes = classes.iter().flat_map(|class| [class & set, class & !set]).collect();
                classes.retain(|&class| class != 0);
            }
            let known = HashMap::new();
            self.stages.insert(0, Stage { owner, classes: classes.clone(), wanted_later, known });
            wanted_later |= owner.may;
        }
        self.stages.truncate(order.len() - kept.len());
        self.stages.extend(kept);
    }

    fn ways(&mut self, stage: usize, left: Cards) -> f64 {
        let Some(Stage { classes, known, .. }) = self.stages.get(stage) else { return 1.0 };
        let left = classes.iter().map(|&class| lowest(class, (class & left).count_ones())).sum();
        if let Some(&ways) = known.get(&left) {
            return ways;
        }
        let mut total = 0.0;
        self.each_hand(stage, left, &mut |_, alike, ways| total += alike * ways);
        if self.stages.iter().map(|stage| stage.known.len()).sum::<usize>() > MAX_KEPT {
            self.work += BUDGET;
        }
        self.stages[stage].known.insert(left, total);
        total
    }

    fn each_hand(&mut self, stage: usize, left: Cards, visit: Visit) {
        let Stage { owner, wanted_later, .. } = self.stages[stage];
        let forced = left & !wanted_later;
        if forced & !owner.may == 0 && forced.count_ones() <= owner.room {
            self.complete(stage, left, forced, left & owner.may & !forced, 1.0, visit);
        }
    }

    /// Fills up `hand` from `offered`, class by class.
    fn complete(
        &mut self,
        stage: usize,
        left: Cards,
        hand: Cards,
        mut offered: Cards,
        alike: f64,
        visit: Visit,
    ) {
        let owner = self.stages[stage].owner;
        let room = owner.room - hand.count_ones();
        if room == 0 {
            let has_one = owner.one_of.iter().all(|cards| cards & hand != 0);
            if has_one && owner.not_all.iter().all(|cards| cards & !hand != 0) {
                visit(hand, alike, self.ways(stage + 1, left & !hand));
            }
            return;
        }
        // The order of the choices does not matter, so choose next a card that satisfies a
        // refutation.
        let unmet = owner.one_of.iter().find(|&cards| cards & hand == 0).unwrap_or(&Cards::MAX);
        for place in 0..self.stages[stage].classes.len() {
            let class = self.stages[stage].classes[place] & offered & unmet;
            if self.work > BUDGET || offered.count_ones() < room {
                return;
            }
            offered &= !class;
            for some in 1..=room.min(class.count_ones()) {
                self.work += 1;
                let alike = alike * choose(class.count_ones(), some);
                self.complete(stage, left, hand | lowest(class, some), offered, alike, visit);
            }
        }
    }
}
