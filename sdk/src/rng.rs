//! A random generator that gives the same choices whenever the run is repeated.

use std::cell::Cell;

/// A small generator (SplitMix64). Each view has one, seeded by the dealer for that game and seat,
/// so a bot that uses it plays the same way whenever the run is repeated.
///
/// ```
/// let rng = dealer_sdk::Rng::new(7);
/// assert!([1, 2, 3].contains(&rng.pick(&[1, 2, 3])));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Cell<u64>);

impl Rng {
    /// A generator that gives the same numbers for the same seed.
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    /// 64 random bits.
    pub fn bits(&self) -> u64 {
        let state = self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.set(state);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 up to but not including `bound`; 0 if `bound` is 0.
    pub fn below(&self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to but not including 1.
    pub fn fraction(&self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of `items`.
    ///
    /// # Panics
    ///
    /// If `items` is empty.
    #[track_caller]
    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        assert!(!items.is_empty(), "cannot pick from an empty list");
        items[self.below(items.len())].clone()
    }

    /// `count` of `items` (all, if there are fewer), none twice, in random order.
    pub fn sample<T: Clone>(&self, items: &[T], count: usize) -> Vec<T> {
        let mut items = items.to_vec();
        let count = count.min(items.len());
        for place in 0..count {
            let other = place + self.below(items.len() - place);
            items.swap(place, other);
        }
        items.truncate(count);
        items
    }
}
