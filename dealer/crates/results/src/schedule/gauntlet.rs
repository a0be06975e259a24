//! A schedule in which each candidate meets only the staff, on the same deals and seats as the rest.
//!
//! Games are numbered candidate by candidate, so that adding a late one renumbers no other game.

use dealer_common::{Result, bad_input};
use dealer_games::seed::{Purpose, Seed};

use super::interleave::interleave;

/// A stretch of games that one of a gauntlet's candidates plays with one set of processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sitting {
    pub candidate: usize,
    pub block: u64,
}

/// How many deals a candidate plays before the next one's turn. All processes are replaced that
/// often, since none may see a deal twice or meet two candidates.
pub const BLOCK: u64 = 48;

pub struct Gauntlet {
    staff: usize,
    candidates: u64,
    seats: Vec<usize>,
    /// Each candidate's games in each cell, and in all.
    games: Vec<u64>,
    deals: u64,
}

impl Gauntlet {
    pub fn new(
        entrants: usize,
        staff: usize,
        seats: Vec<usize>,
        games_per_bot: u32,
    ) -> Result<Self> {
        if entrants <= staff || seats.iter().any(|&size| size > staff + 1) {
            return Err(bad_input!(
                "a gauntlet needs a submission, and staff for every other seat"
            ));
        }
        let whole_rotations =
            |&size: &usize| u64::from(games_per_bot).next_multiple_of(size as u64);
        let games: Vec<u64> = seats.iter().map(whole_rotations).collect();
        let candidates = (entrants - staff) as u64;
        Ok(Self { staff, candidates, seats, deals: games.iter().sum(), games })
    }

    pub fn total(&self) -> u64 {
        self.deals.saturating_mul(self.candidates)
    }

    /// The cell, the deal and the seating of game `index`, from 0.
    pub fn table(&self, index: u64, seed: &Seed) -> (usize, u64, Vec<usize>) {
        let (candidate, deal) = (self.staff + (index / self.deals) as usize, index % self.deals);
        let (cell, game, _) = interleave(&self.games, 1, 1, deal);
        let size = self.seats[cell];
        let block = (cell as u64) << 32 | (game / size as u64);
        let mut seats = seed.rng(Purpose::Seating, block).permutation(self.staff);
        seats.truncate(size - 1);
        seats.insert(0, candidate);
        seats.rotate_right((game % size as u64) as usize);
        (cell, deal, seats)
    }

    pub fn sitting(&self, index: u64) -> Sitting {
        let candidate = self.staff + (index / self.deals) as usize;
        Sitting { candidate, block: index % self.deals / BLOCK }
    }

    /// The game in which `candidate` has the deal of game `index`.
    pub fn same_deal_for(&self, candidate: usize, index: u64) -> Option<u64> {
        Some(candidate.checked_sub(self.staff)? as u64 * self.deals + index % self.deals)
    }

    /// The game to play at `position`: all candidates advance a block at a time.
    pub fn index_at(&self, position: u64) -> u64 {
        let first_deal = position / (BLOCK * self.candidates) * BLOCK;
        let (place, length) =
            (position - first_deal * self.candidates, BLOCK.min(self.deals - first_deal));
        place / length * self.deals + first_deal + place % length
    }
}
