//! What is known about a deal, and the simple deductions that follow from it.

use super::set::{Set, WIDE};

/// Why a computation ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// No deal fits the facts.
    Impossible,
    /// The budget of work ran out.
    TooHard,
}

/// An owner holds at least one of these cards.
#[derive(Clone, Copy, Debug)]
pub struct Clause<const W: usize = WIDE> {
    pub owner: usize,
    pub cards: Set<W>,
}

/// Every card has one owner. The owners are the seats and, after them, the parts of the solution:
/// one for each category, with no card in common.
#[derive(Clone, Debug)]
pub struct Facts<const W: usize = WIDE> {
    pub cards: usize,
    pub seats: usize,
    /// How many cards each owner holds. These add up to `cards`.
    pub sizes: Vec<usize>,
    /// The cards that each owner may hold.
    pub may: Vec<Set<W>>,
    pub clauses: Vec<Clause<W>>,
    /// Wrong accusations: of each set, at least one card is with some seat.
    pub wrong: Vec<Set<W>>,
}

impl<const W: usize> Facts<W> {
    pub fn new(cards: usize, seats: usize, sizes: Vec<usize>, may: Vec<Set<W>>) -> Self {
        Self { cards, seats, sizes, may, clauses: Vec::new(), wrong: Vec::new() }
    }

    pub fn owners(&self) -> usize {
        self.sizes.len()
    }

    pub fn resize<const V: usize>(&self) -> Facts<V> {
        let resize =
            |clause: &Clause<W>| Clause { owner: clause.owner, cards: clause.cards.resize() };
        Facts {
            cards: self.cards,
            seats: self.seats,
            sizes: self.sizes.clone(),
            may: self.may.iter().map(Set::resize).collect(),
            clauses: self.clauses.iter().map(resize).collect(),
            wrong: self.wrong.iter().map(Set::resize).collect(),
        }
    }

    pub fn holds_none(&mut self, owner: usize, cards: Set<W>) {
        self.may[owner] = self.may[owner] - cards;
    }

    pub fn holds_all(&mut self, owner: usize, cards: Set<W>) {
        for other in (0..self.owners()).filter(|&other| other != owner) {
            self.holds_none(other, cards);
        }
    }

    /// Keeps only the clauses that no other implies.
    pub fn holds_one_of(&mut self, owner: usize, cards: Set<W>) {
        let cards = cards & self.may[owner];
        if !self.clauses.iter().any(|old| old.owner == owner && old.cards.is_within(cards)) {
            self.clauses.retain(|old| old.owner != owner || !cards.is_within(old.cards));
            self.clauses.push(Clause { owner, cards });
        }
    }

    pub fn not_all_hidden(&mut self, cards: Set<W>) {
        if !self.wrong.contains(&cards) {
            self.wrong.push(cards);
        }
    }

    /// Rules `cards` out of the solution.
    pub fn none_hidden(&mut self, cards: Set<W>) {
        (self.seats..self.owners()).for_each(|part| self.holds_none(part, cards));
    }

    /// The cards that the parts of the solution have in `sets`, which has a set for each owner.
    pub fn hidden(&self, sets: &[Set<W>]) -> Set<W> {
        sets[self.seats..].iter().fold(Set::EMPTY, |all, &part| all | part)
    }

    /// The cards that more than one owner may hold.
    pub fn open(&self) -> Set<W> {
        self.claimed().1
    }

    /// The cards that at least one owner may hold, and those that at least two may.
    fn claimed(&self) -> (Set<W>, Set<W>) {
        let none = (Set::EMPTY, Set::EMPTY);
        self.may.iter().fold(none, |(once, twice), &may| (once | may, twice | (once & may)))
    }

    /// How many of an owner's cards are among the `open` ones.
    pub fn room(&self, owner: usize, open: Set<W>) -> usize {
        self.sizes[owner] - (self.may[owner] - open).len()
    }

    /// Applies the pencil-and-paper rules until none adds anything, and drops the clauses that are
    /// met. Returns the work done, counted in operations on 64-bit words.
    pub fn simplify(&mut self) -> Result<usize, Stop> {
        let mut work = 0;
        loop {
            work += W * (self.owners() + self.clauses.len() + self.wrong.len());
            let (claimed, open) = self.claimed();
            if claimed != Set::below(self.cards) {
                return Err(Stop::Impossible);
            }
            if !self.apply_sizes(open)? && !self.apply_clauses(open)? && !self.apply_wrong(open)? {
                return Ok(work);
            }
        }
    }

    /// Applies two rules: a full hand holds no other card, and a hand with exactly as many
    /// candidates as places holds them all.
    fn apply_sizes(&mut self, open: Set<W>) -> Result<bool, Stop> {
        let mut changed = false;
        for owner in 0..self.owners() {
            let (may, size) = (self.may[owner], self.sizes[owner]);
            let (least, most) = ((may - open).len(), may.len());
            if size < least || size > most {
                return Err(Stop::Impossible);
            } else if least < most && size == least {
                self.holds_none(owner, open);
                changed = true;
            } else if least < most && size == most {
                self.holds_all(owner, may);
                changed = true;
            }
        }
        Ok(changed)
    }

    /// Applies two rules: a clause with only one card places that card, and the last free place in
    /// a hand must meet all of that hand's unmet clauses.
    fn apply_clauses(&mut self, open: Set<W>) -> Result<bool, Stop> {
        let mut changed = false;
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.retain(|clause| !clause.cards.meets(self.may[clause.owner] - open));
        for Clause { owner, cards } in &mut clauses {
            let may = self.may[*owner];
            *cards = *cards & may;
            match cards.len() {
                0 => return Err(Stop::Impossible),
                1 => self.holds_all(*owner, *cards),
                _ if *cards != may & open && self.room(*owner, open) == 1 => {
                    self.holds_none(*owner, open - *cards);
                }
                _ => continue,
            }
            changed = true;
        }
        self.clauses = clauses;
        Ok(changed)
    }

    /// Applies one rule: if all cards of a wrong accusation but one are in the solution, that one
    /// is not.
    fn apply_wrong(&mut self, open: Set<W>) -> Result<bool, Stop> {
        if self.wrong.is_empty() {
            return Ok(false);
        }
        let (suspects, mut cleared) = (self.hidden(&self.may), Set::EMPTY);
        self.wrong.retain(|cards| cards.is_within(suspects));
        for cards in &mut self.wrong {
            *cards = *cards & open;
            match cards.len() {
                0 => return Err(Stop::Impossible),
                1 => cleared = cleared | *cards,
                _ => {}
            }
        }
        self.none_hidden(cleared);
        Ok(!cleared.is_empty())
    }
}

/// Calls a function that is generic in the width of its sets on the narrowest copy of some facts.
macro_rules! narrowed {
    ($function:path, $facts:expr) => {
        match $facts.cards {
            0..=64 => $function($facts.resize::<1>()),
            65..=256 => $function($facts.resize::<4>()),
            _ => $function($facts.clone()),
        }
    };
}
pub(super) use narrowed;
