//! Settles where each card can be, without counting: for every card and owner, finds a deal that
//! puts it there or shows that there is none.

use super::{
    facts::{Facts, Stop},
    set::Set,
};

/// The limit on the search's work, in operations on 64-bit words.
const BUDGET: usize = 6_000_000;

#[derive(Clone, Debug)]
pub struct Proofs {
    /// The facts, with every place that was ruled out removed.
    pub facts: Facts,
    /// Each owner's cards in one deal. If the budget ran out, it may leave clauses unmet.
    pub deal: Vec<Set>,
    /// Whether every place that is left occurs in some deal.
    pub complete: bool,
}

/// Works out where each card can be. Returns `None` if the facts contradict each other.
pub fn prove<const W: usize>(mut facts: Facts<W>) -> Option<Proofs> {
    let mut prover = Prover { work: 0 };
    facts.simplify().ok()?;
    let mut hands = vec![Set::EMPTY; facts.owners()];
    prover.fill(&facts, &mut hands).ok()?;
    facts.may = prover.reachable(&facts, &hands, Set::EMPTY);
    let (deal, complete) = match prover.search(facts.clone(), hands.clone()) {
        Ok(deal) => {
            let complete = prover.try_every_place(&mut facts, deal.clone()).is_ok();
            (deal, complete)
        }
        Err(Stop::TooHard) => {
            facts.simplify().ok()?;
            prover.fill(&facts, &mut hands).ok()?;
            (hands, false)
        }
        Err(Stop::Impossible) => return None,
    };
    facts.simplify().ok()?;
    Some(Proofs { facts: facts.resize(), deal: deal.iter().map(Set::resize).collect(), complete })
}

/// Each card's owner in the first deal that is found.
pub fn find_deal<const W: usize>(facts: Facts<W>) -> Option<Vec<usize>> {
    let (cards, hands) = (facts.cards, vec![Set::EMPTY; facts.owners()]);
    let hands = Prover { work: 0 }.search(facts, hands).ok()?;
    (0..cards).map(|card| hands.iter().position(|hand| hand.contains(card))).collect()
}

struct Prover {
    work: usize,
}

impl Prover {
    fn try_every_place<const W: usize>(
        &mut self,
        facts: &mut Facts<W>,
        mut deal: Vec<Set<W>>,
    ) -> Result<(), Stop> {
        let mut seen = deal.clone();
        self.witness(facts, &deal, &mut seen);
        // The solution comes first, in case the budget runs out.
        for owner in (0..facts.owners()).rev() {
            while let Some(card) = (facts.may[owner] - seen[owner]).first() {
                let mut trial = facts.clone();
                trial.holds_all(owner, Set::of(card));
                match self.search(trial, deal.clone()) {
                    Ok(found) => {
                        deal = found;
                        self.witness(facts, &deal, &mut seen);
                    }
                    Err(Stop::Impossible) => {
                        facts.may[owner].remove(card);
                        self.work += facts.simplify()?;
                    }
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(())
    }

    /// Adds to `seen` the places of many deals at once: if one card stays fixed to meet each
    /// clause, the others can move freely.
    fn witness<const W: usize>(&mut self, facts: &Facts<W>, deal: &[Set<W>], seen: &mut [Set<W>]) {
        let unsettled = (facts.may.iter().zip(&*seen))
            .fold(Set::EMPTY, |unsettled, (&may, &seen)| unsettled | (may - seen));
        let mut pinned = Set::EMPTY;
        let of_clauses = facts.clauses.iter().map(|clause| clause.cards & deal[clause.owner]);
        for held in of_clauses.chain(facts.wrong.iter().map(|&cards| cards - facts.hidden(deal))) {
            if !held.meets(pinned) {
                pinned = pinned | (held - unsettled).first().or(held.first()).into_iter().collect();
            }
        }
        for (seen, reached) in seen.iter_mut().zip(self.reachable(facts, deal, pinned)) {
            *seen = *seen | reached;
        }
    }

    /// The cards that each owner can come to hold if the cards that are not `pinned` are passed
    /// between hands in cycles. Clauses are ignored.
    fn reachable<const W: usize>(
        &mut self,
        facts: &Facts<W>,
        hands: &[Set<W>],
        pinned: Set<W>,
    ) -> Vec<Set<W>> {
        self.work += 2 * W * hands.len() * hands.len();
        let loose: Vec<_> = hands.iter().map(|&hand| hand - pinned).collect();
        // An owner can take a card from another owner if a chain of passed cards leads back to
        // refill that owner's hand.
        let takers = |gifts: Set<W>| {
            let takers = loose.iter().zip(&facts.may).filter(|(_, may)| may.meets(gifts));
            takers.fold(gifts, |pool, (&cards, _)| pool | cards)
        };
        let mut pools: Vec<_> = loose.iter().copied().map(takers).collect();
        for (via, &cards) in loose.iter().enumerate() {
            let further = pools[via];
            for pool in pools.iter_mut().filter(|pool| pool.meets(cards)) {
                *pool = *pool | further;
            }
        }
        (0..hands.len()).map(|owner| hands[owner] | (pools[owner] & facts.may[owner])).collect()
    }

    /// Finds a deal that fits, close to `hands`, by trying each way to meet an unmet clause.
    fn search<const W: usize>(
        &mut self,
        mut facts: Facts<W>,
        mut hands: Vec<Set<W>>,
    ) -> Result<Vec<Set<W>>, Stop> {
        loop {
            // Count the work in advance, because a failed call does not report how much it did.
            self.work += 100 + 2 * W * (facts.owners() + facts.clauses.len());
            if self.work > BUDGET {
                return Err(Stop::TooHard);
            }
            self.work += facts.simplify()?;
            self.fill(&facts, &mut hands)?;
            let unmet = facts.clauses.iter().filter(|c| !c.cards.meets(hands[c.owner]));
            let Some(tightest) = unmet.min_by_key(|clause| clause.cards.len()) else {
                let hidden = facts.hidden(&hands);
                let wrong = facts.wrong.iter().find(|cards| cards.is_within(hidden));
                let Some(card) = wrong.and_then(|cards| cards.first()) else { return Ok(hands) };
                // The solution equals a wrong accusation, so try both cases for one of its cards:
                // that a seat holds it, and that none does.
                let mut trial = facts.clone();
                trial.none_hidden(Set::of(card));
                match self.search(trial, hands.clone()) {
                    Err(Stop::Impossible) => {
                        (0..facts.seats).for_each(|seat| facts.may[seat].remove(card));
                    }
                    outcome => return outcome,
                }
                continue;
            };
            let owner = tightest.owner;
            // Prefer a card that meets more of the owner's clauses.
            let useful = (facts.clauses.iter().filter(|clause| clause.owner == owner)).fold(
                tightest.cards,
                |cards, clause| match cards & clause.cards {
                    both if both.is_empty() => cards,
                    both => both,
                },
            );
            let card = useful.first().ok_or(Stop::Impossible)?;
            let mut trial = facts.clone();
            trial.holds_all(owner, Set::of(card));
            match self.search(trial, hands.clone()) {
                Err(Stop::Impossible) => facts.may[owner].remove(card),
                outcome => return outcome,
            }
        }
    }

    /// Changes `hands` as little as it can so that each is full of cards that it may hold: a
    /// bipartite matching by augmenting paths. Clauses are ignored.
    fn fill<const W: usize>(&mut self, facts: &Facts<W>, hands: &mut [Set<W>]) -> Result<(), Stop> {
        let mut spare = Set::below(facts.cards);
        for (hand, &may) in hands.iter_mut().zip(&facts.may) {
            *hand = *hand & may;
            spare = spare - *hand;
        }
        // The owners that need a card, each with the index in this list of the owner that it gives
        // a card to.
        let mut needy = Vec::new();
        for owner in 0..hands.len() {
            for _ in hands[owner].len()..facts.sizes[owner] {
                needy.clear();
                needy.push((owner, 0));
                let (mut reached, mut next) = (hands[owner], 0);
                let mut card = loop {
                    let may = facts.may[needy.get(next).ok_or(Stop::Impossible)?.0];
                    if let Some(card) = (may & spare).first() {
                        break card;
                    }
                    self.work += W * hands.len();
                    for (giver, &hand) in hands.iter().enumerate() {
                        if hand.meets(may - reached) {
                            reached = reached | hand;
                            needy.push((giver, next));
                        }
                    }
                    next += 1;
                };
                spare.remove(card);
                while next != 0 {
                    let (giver, taker) = needy[next];
                    let gift = (hands[giver] & facts.may[needy[taker].0]).first();
                    hands[giver].insert(card);
                    card = gift.ok_or(Stop::Impossible)?;
                    hands[giver].remove(card);
                    next = taker;
                }
                hands[owner].insert(card);
            }
        }
        Ok(())
    }
}
