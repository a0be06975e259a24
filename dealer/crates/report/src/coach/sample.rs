//! Chooses as many of one entrant's games as a budget of work allows.

use std::collections::BTreeMap;

use dealer_results::schedule::sample_key;

/// The limits on the review of one entrant.
#[derive(Clone, Copy)]
pub struct Budget {
    pub games: usize,
    /// In the units of [`Analysis::review_cost`](dealer_games::analysis::Analysis::review_cost).
    pub work: u64,
}

impl Budget {
    pub fn within(self, most: Self) -> Self {
        Self { games: self.games.min(most.games), work: self.work.min(most.work) }
    }
}

/// The games are put in a fixed pseudo-random order, and the sample is the longest prefix that fits
/// the budget. So it does not depend on the order in which they are offered.
#[derive(Clone)]
pub struct Sample {
    budget: Budget,
    /// The number and cost of each chosen game, keyed by its position in the pseudo-random order.
    chosen: BTreeMap<u64, (u32, u64)>,
    work: u64,
    /// The first position in that order whose game did not fit the budget.
    end: Option<u64>,
    pub offered: u64,
    /// Games that would each take more than the whole budget.
    pub too_long: u64,
}

impl Sample {
    pub fn new(budget: Budget) -> Self {
        Self { budget, chosen: BTreeMap::new(), work: 0, end: None, offered: 0, too_long: 0 }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.budget);
    }

    pub fn offer(&mut self, number: u32, cost: u64) {
        self.offered += 1;
        let place = sample_key(number);
        if cost > self.budget.work {
            self.too_long += 1;
        } else if self.end.is_none_or(|end| place < end) {
            self.chosen.insert(place, (number, cost));
            self.work = self.work.saturating_add(cost);
        }
        while (self.work > self.budget.work || self.chosen.len() > self.budget.games)
            && let Some((place, (_, cost))) = self.chosen.pop_last()
        {
            self.work -= cost;
            self.end = Some(place);
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.chosen.values().map(|&(number, _)| number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dealer_games::seed::SeededRng;

    fn cost(number: u32) -> u64 {
        if number.is_multiple_of(100) { 5000 } else { u64::from(number * 37 % 90) }
    }

    #[test]
    fn the_sample_fits_the_budget_in_whatever_order_games_come() {
        let sample_of = |order: u64| {
            let mut sample = Sample::new(Budget { games: 80, work: 2000 });
            for index in SeededRng::new([0; 32], order).permutation(1000) {
                sample.offer(index as u32 + 1, cost(index as u32 + 1));
            }
            assert_eq!((sample.offered, sample.too_long), (1000, 10));
            sample.numbers().collect::<Vec<_>>()
        };
        let first = sample_of(0);
        assert!((1910..=2000).contains(&first.iter().copied().map(cost).sum::<u64>()));
        (1..20).for_each(|order| assert_eq!(sample_of(order), first));
    }

    #[test]
    fn the_sample_does_not_follow_the_rotation_of_seats() {
        let mut sample = Sample::new(Budget { games: 600, work: u64::MAX });
        (1..=60_000).for_each(|number| sample.offer(number, 1));
        for seat in 0..4 {
            let share = sample.numbers().filter(|number| number % 4 == seat).count();
            assert!((110..190).contains(&share), "{share}");
        }
    }
}
