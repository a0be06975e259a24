//! The arrays of Three of a Crime.
//!
//! The actions are the possible guesses, in the order of a dictionary of the suspects' places. The
//! observation has a flag for each guess that has been made, then the latest clues, and last the
//! share of the rounds that has passed.

use std::{any::Any, ops::ControlFlow};

use dealer_protocol::{
    Name,
    three_of_a_crime::{MakeGuess, Message},
};

use super::{Encoder, MAX_ACTIONS};
use dealer_sdk::rules::visit_combinations;

/// How many clues the observation has room for, newest first. Each has a flag for each suspect, and
/// then how many of those are in the solution.
const CLUES: usize = 16;

#[derive(Default)]
pub struct CrimeEncoder {
    seat: usize,
    max_rounds: u32,
    suspects: Vec<Name>,
    guesses: Vec<Vec<u32>>,
    /// How many guesses and clues of this game the numbers have.
    seen: (usize, usize),
    numbers: Vec<f32>,
}

impl CrimeEncoder {
    fn list_guesses(&mut self, length: usize) {
        self.guesses.clear();
        let _ =
            visit_combinations(&mut Vec::new(), 0..self.suspects.len() as u32, length, &mut |it| {
                self.guesses.push(it.to_vec());
                // One too many is enough for these rules to be refused.
                if self.guesses.len() > MAX_ACTIONS {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
    }

    fn places(&self, names: &[Name]) -> Vec<u32> {
        let places = (0..).zip(&self.suspects).filter(|(_, own)| names.contains(own));
        places.map(|(place, _)| place).collect()
    }

    fn take_request(&mut self, request: &MakeGuess) {
        let (guesses, width) = (self.guesses.len(), self.suspects.len() + 1);
        for guess in request.previous_guesses.iter().skip(self.seen.0) {
            for action in self.actions_of(&self.places(guess)) {
                self.numbers[action] = 1.0;
            }
        }
        for clue in request.cards.iter().skip(self.seen.1) {
            self.numbers.copy_within(guesses..guesses + (CLUES - 1) * width, guesses + width);
            let row = &mut self.numbers[guesses..][..width];
            for (entry, suspect) in row.iter_mut().zip(&self.suspects) {
                *entry = f32::from(clue.suspects.contains(suspect));
            }
            row[width - 1] = clue.match_count as f32;
        }
        self.seen = (request.previous_guesses.len(), request.cards.len());
        self.numbers[guesses + CLUES * width] =
            request.round as f32 / self.max_rounds.max(1) as f32;
    }

    fn take(&mut self, message: &Message) {
        match message {
            Message::GameStart(start) => {
                let length = self.guesses.first().map(Vec::len);
                if self.suspects != start.base_suspects || length != Some(start.match_length) {
                    self.suspects.clone_from(&start.base_suspects);
                    self.list_guesses(start.match_length);
                }
                (self.seat, self.max_rounds, self.seen) = (start.seat, start.max_rounds, (0, 0));
                self.numbers.clear();
                self.numbers
                    .resize(self.guesses.len() + CLUES * (self.suspects.len() + 1) + 1, 0.0);
            }
            Message::MakeGuess(request) if !self.numbers.is_empty() => self.take_request(request),
            _ => {}
        }
    }
}

impl Encoder for CrimeEncoder {
    fn take_line(&mut self, line: &str) {
        line.parse().iter().for_each(|message| self.take(message));
    }

    fn take_value(&mut self, message: &dyn Any) {
        message.downcast_ref().into_iter().for_each(|message| self.take(message));
    }

    fn seat(&self) -> usize {
        self.seat
    }

    fn observation(&self) -> &[f32] {
        &self.numbers
    }

    fn actions(&self) -> usize {
        self.guesses.len()
    }

    fn mark_legal(&self, mask: &mut [i8]) {
        mask.fill(1);
    }

    fn choose(&mut self, action: usize) -> Option<Vec<u32>> {
        Some(self.guesses[action].clone())
    }

    fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        let mut sorted = numbers.to_vec();
        sorted.sort_unstable();
        self.guesses.binary_search(&sorted).into_iter().collect()
    }
}
