//! A schedule in which each candidate meets only the staff, on the same deals and seats as the rest.
//!
//! Games are numbered candidate by candidate, so that adding a late one renumbers no other game.

use dealer_common::{Result, bad_input};
use dealer_games::seed::{Purpose, Seed};

use super::{Design, interleave::interleave};

/// A stretch of games that one of a gauntlet's candidates plays with one set of processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sitting {
    pub candidate: usize,
    pub block: u64,
}

/// How many deals a candidate plays before the next one's turn. All processes are replaced that
/// often, since none may see a deal twice or meet two candidates.
pub const BLOCK: u64 = 48;

/// Repeats the staff bots, each equally often, until they can fill all but one of `seats`.
pub fn repeat_staff<Bot: Clone>(staff: &[Bot], seats: usize) -> Vec<Bot> {
    let wanted = seats.saturating_sub(1).max(1).next_multiple_of(staff.len().max(1));
    staff.iter().cycle().take(wanted).cloned().collect()
}

pub struct Gauntlet {
    staff: usize,
    is_balanced: bool,
    candidates: u64,
    seats: Vec<usize>,
    /// Each candidate's games in each cell, and in all.
    games: Vec<u64>,
    deals: u64,
}

impl Gauntlet {
    pub fn new(design: &Design, entrants: usize, seats: Vec<usize>) -> Result<Self> {
        let staff = design.gauntlet_staff();
        if entrants <= staff || seats.iter().any(|&size| size > staff + 1) {
            return Err(bad_input!(
                "a gauntlet needs a submission, and staff for every other seat"
            ));
        }
        let games: Vec<u64> = seats.iter().map(|&size| design.games_in_cell(size)).collect();
        let is_balanced = matches!(design, Design::Gauntlet { balanced: true, .. });
        let candidates = (entrants - staff) as u64;
        Ok(Self { staff, is_balanced, candidates, seats, deals: games.iter().sum(), games })
    }

    pub fn total(&self) -> u64 {
        self.deals.saturating_mul(self.candidates)
    }

    /// The cell, the deal and the seating of game `index`, from 0.
    pub fn table(&self, index: u64, seed: &Seed) -> (usize, u64, Vec<usize>) {
        let (candidate, deal) = (self.staff + (index / self.deals) as usize, index % self.deals);
        let (cell, game, _) = interleave(&self.games, 1, 1, deal);
        let size = self.seats[cell];
        // The same opponents stay for one rotation, in which everyone has every seat once.
        let rotation = game / size as u64;
        let mut seats = if self.is_balanced {
            (0..self.staff).map(|place| (rotation as usize + place) % self.staff).collect()
        } else {
            seed.rng(Purpose::Seating, (cell as u64) << 32 | rotation).permutation(self.staff)
        };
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
