//! Whose turn it is, who has left and how they rank: the part of the rules that all games share.

use dealer_protocol::GameEnd;

use crate::{game::Turn, outcome::Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Playing,
    /// Named the solution in this round. An earlier round ranks higher.
    Right(u32),
    Wrong,
    /// Made a wrong accusation in Clue, which ranks below a wrong guess.
    Out,
    Forfeit,
}

#[derive(Clone)]
pub struct TurnOrder {
    seats: Vec<Standing>,
    next: usize,
    round: u32,
    max_rounds: u32,
}

impl TurnOrder {
    pub fn new(seats: usize, max_rounds: u32) -> Self {
        Self { seats: vec![Standing::Playing; seats], next: 0, round: 0, max_rounds }
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn turn(&self, seat: usize) -> Turn {
        Turn { seat, round: self.round }
    }

    pub fn after(&self, seat: usize) -> usize {
        (seat + 1) % self.seats.len()
    }

    pub fn is_playing(&self, seat: usize) -> bool {
        self.seats.get(seat) == Some(&Standing::Playing)
    }

    pub fn playing(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.seats.len()).filter(|&seat| self.is_playing(seat))
    }

    /// Starts the next round and says whose it is, unless rounds or seats have run out.
    pub fn next_round(&mut self) -> Option<usize> {
        if self.round >= self.max_rounds {
            return None;
        }
        let seat =
            (self.next..self.seats.len()).chain(0..self.next).find(|&s| self.is_playing(s))?;
        self.next = self.after(seat);
        self.round += 1;
        Some(seat)
    }

    /// The seat leaves with a guess made on its own turn.
    pub fn guessed(&mut self, seat: usize, right: bool) {
        self.seats[seat] = if right { Standing::Right(self.round) } else { Standing::Wrong };
    }

    /// The seat leaves with a forced guess. Correct forced guesses tie, behind all other correct
    /// guesses.
    pub fn was_forced(&mut self, seat: usize, right: bool) {
        self.seats[seat] = if right { Standing::Right(u32::MAX) } else { Standing::Wrong };
    }

    pub fn accused_wrongly(&mut self, seat: usize) {
        self.seats[seat] = Standing::Out;
    }

    pub fn forfeit(&mut self, seat: usize) {
        self.seats[seat] = Standing::Forfeit;
    }

    /// The seats that have not forfeited. They are sent `game_end`.
    pub fn finishers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.seats.len()).filter(|&seat| self.seats[seat] != Standing::Forfeit)
    }

    pub fn end<Solution>(&self, solution: Solution) -> (Outcome, GameEnd<Solution>) {
        let order = |standing: &Standing| match standing {
            Standing::Right(when) => (0, *when),
            Standing::Playing | Standing::Wrong => (1, 0),
            Standing::Out => (2, 0),
            Standing::Forfeit => (3, 0),
        };
        let rank = |own| 1 + self.seats.iter().filter(|s| order(s) < order(own)).count() as u32;
        let ranks: Vec<u32> = self.seats.iter().map(rank).collect();
        let won =
            |&seat: &usize| ranks[seat] == 1 && matches!(self.seats[seat], Standing::Right(_));
        let winners: Vec<usize> = (0..ranks.len()).filter(won).collect();
        let end = GameEnd::new(ranks.clone(), winners.clone(), self.round, solution);
        (Outcome { ranks, winners, rounds: self.round, points: Vec::new() }, end)
    }
}
