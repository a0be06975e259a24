//! A schedule in which everyone meets everyone, for any field and table size.
//!
//! Put the field in a ring. A *pattern* gives each seat an offset; turning it once round the ring
//! makes a *round*, in which every bot has every seat exactly once. Two bots meet as often as their
//! distance occurs between offsets, so patterns are chosen greedily to use all distances evenly.

use std::sync::{Mutex, OnceLock};

use dealer_common::{Result, bad_input, lock};
use dealer_games::seed::{Purpose, Seed, SeededRng};

use super::interleave::interleave;

/// In a larger field not every process can stay alive, so a table plays all its rotations at once.
const MAX_RESIDENT_FIELD: usize = 96;
/// Patterns repeat, on a freshly shuffled ring, after this many for each distance.
const PATTERNS_PER_DISTANCE: usize = 12;
/// Bounds the time spent on improving patterns to some tens of milliseconds.
const REPAIR_WORK: usize = 2_000_000;

pub struct League {
    field: usize,
    seats: Vec<usize>,
    rounds: Vec<u64>,
    /// How many games in a row the same bots play.
    sitting: u64,
    /// By table size.
    patterns: Vec<OnceLock<Vec<Vec<usize>>>>,
    /// The latest ring with its number, since shuffling the field for each game would be slow.
    ring: Mutex<(u64, Vec<usize>)>,
}

impl League {
    pub fn new(field: usize, seats: Vec<usize>, games_per_bot: u32) -> Result<Self> {
        let largest = seats.iter().copied().max().unwrap_or(1);
        if largest > field {
            return Err(bad_input!(
                "a game needs {largest} entrants, but {field} can play; \
                 add some with --bot, or ask for fewer --seats"
            ));
        }
        let rounds = seats.iter().map(|&k| u64::from(games_per_bot).div_ceil(k as u64)).collect();
        let sitting = if field > MAX_RESIDENT_FIELD { largest.max(4) as u64 } else { 1 };
        let patterns = vec![OnceLock::new(); largest + 1];
        Ok(Self { field, seats, rounds, sitting, patterns, ring: Mutex::default() })
    }

    pub fn total(&self) -> u64 {
        self.rounds.iter().sum::<u64>().saturating_mul(self.field as u64)
    }

    pub fn batch(&self) -> usize {
        self.sitting as usize
    }

    /// The cell and the seating of game `index`, from 0.
    pub fn table(&self, index: u64, seed: &Seed) -> (usize, Vec<usize>) {
        let (cell, round, place) = interleave(&self.rounds, self.sitting, self.field as u64, index);
        let size = self.seats[cell];
        let rotations = (self.rounds[cell] - round).min(self.sitting);
        let (turned, rotation) = ((place / rotations) as usize, (place % rotations) as usize);

        let wanted = self.rounds[cell].div_ceil(self.sitting) as usize;
        let patterns = self.patterns[size].get_or_init(|| {
            let count = wanted.min(PATTERNS_PER_DISTANCE * (self.field - 1).max(1));
            choose_patterns(self.field, size, count, &mut seed.rng(Purpose::Seating, size as u64))
        });
        let (used, period) = (round / self.sitting, patterns.len() as u64);
        let number = (cell as u64 + 1) << 32 | (used / period);
        let mut latest = lock(&self.ring);
        if latest.0 != number {
            *latest = (number, seed.rng(Purpose::Seating, number).permutation(self.field));
        }
        let ring = &latest.1;
        let pattern = &patterns[(used % period) as usize];
        let seat = |seat: usize| ring[(turned + pattern[(seat + rotation) % size]) % self.field];
        (cell, (0..size).map(seat).collect())
    }
}

/// How often each distance round the ring has been used.
struct Usage {
    field: usize,
    met: Vec<i64>,
    followed: Vec<i64>,
}

impl Usage {
    fn distance(&self, from: usize, to: usize) -> usize {
        (to + self.field - from) % self.field
    }

    /// Adds (`sign` 1) or removes (-1) a pattern, and returns the change in the sum of squares.
    fn apply(&mut self, pattern: &[usize], sign: i64) -> i64 {
        let bump = |count: &mut i64| {
            *count += sign;
            2 * sign * *count - 1
        };
        let mut change = 0;
        for (seat, &offset) in pattern.iter().enumerate() {
            let next = self.distance(offset, pattern[(seat + 1) % pattern.len()]);
            change += 2 * bump(&mut self.followed[next]);
            for &other in pattern.iter().filter(|&&other| other != offset) {
                let apart = self.distance(offset, other);
                change += bump(&mut self.met[apart]);
            }
        }
        change
    }

    /// Builds a pattern seat by seat from the least used distances.
    fn propose(&self, size: usize, rng: &mut SeededRng) -> Vec<usize> {
        let mut pattern = vec![0];
        let mut free: Vec<usize> = (1..self.field).collect();
        rng.shuffle(&mut free);
        while pattern.len() < size {
            let cost = |&place: &usize| {
                let offset = free[place];
                let closing = (pattern.len() + 1 == size).then(|| self.distance(offset, 0));
                pattern.iter().map(|&other| self.met[self.distance(other, offset)]).sum::<i64>()
                    + self.followed[self.distance(pattern[pattern.len() - 1], offset)]
                    + closing.map_or(0, |distance| self.followed[distance])
            };
            let Some(best) = (0..free.len()).min_by_key(cost) else { break };
            pattern.push(free.swap_remove(best));
        }
        pattern
    }
}

fn choose_patterns(
    field: usize,
    size: usize,
    count: usize,
    rng: &mut SeededRng,
) -> Vec<Vec<usize>> {
    let mut usage = Usage { field, met: vec![0; field], followed: vec![0; field] };
    let mut patterns: Vec<Vec<usize>> = Vec::with_capacity(count);
    for _ in 0..count {
        patterns.push(usage.propose(size, rng));
        usage.apply(&patterns[patterns.len() - 1], 1);
    }
    // Even out the greedy result: change one seat's offset, and keep the change if it is no worse.
    for _ in 0..(count * size * 40).min(REPAIR_WORK / (size * size)) {
        let pattern = &mut patterns[rng.below(count)];
        let (seat, offset) = (rng.below(size), rng.below(field));
        let mut changed = pattern.clone();
        match pattern.iter().position(|&taken| taken == offset) {
            Some(other) => changed.swap(seat, other),
            None => changed[seat] = offset,
        }
        if usage.apply(pattern, -1) + usage.apply(&changed, 1) <= 0 {
            *pattern = changed;
        } else {
            usage.apply(&changed, -1);
            usage.apply(pattern, 1);
        }
    }
    patterns
}
