//! Sets of cards.

use std::{
    array,
    ops::{BitAnd, BitOr, Sub},
};

/// The number of 64-bit words that a set needs for the largest deck.
pub const WIDE: usize = 16;

/// Cards by their place in the deck, 64 to a word. The engine is compiled for several widths, so
/// that small decks do not pay for large ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set<const W: usize = WIDE>([u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn of(card: usize) -> Self {
        let mut set = Self::EMPTY;
        set.insert(card);
        set
    }

    /// The first `count` cards.
    pub fn below(count: usize) -> Self {
        Self(array::from_fn(|word| match count.saturating_sub(64 * word) {
            bits @ 0..64 => (1 << bits) - 1,
            _ => u64::MAX,
        }))
    }

    pub fn insert(&mut self, card: usize) {
        self.0[card / 64] |= 1 << (card % 64);
    }

    pub fn remove(&mut self, card: usize) {
        self.0[card / 64] &= !(1 << (card % 64));
    }

    pub fn contains(&self, card: usize) -> bool {
        self.0[card / 64] >> (card % 64) & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub fn first(self) -> Option<usize> {
        self.iter().next()
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }

    pub fn resize<const V: usize>(&self) -> Set<V> {
        Set(array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }
}

impl<const W: usize> FromIterator<usize> for Set<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(cards: I) -> Self {
        let mut set = Self::EMPTY;
        cards.into_iter().for_each(|card| set.insert(card));
        set
    }
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Set<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> Sub for Set<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
