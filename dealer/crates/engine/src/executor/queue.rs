//! Hands the games out to the workers, a few at a time.

use std::{
    collections::{HashMap, VecDeque},
    iter::Peekable,
};

use dealer_results::schedule::Schedule;

use super::lookahead::Lookahead;

pub type Numbers<'a> = &'a mut (dyn Iterator<Item = u32> + Send);

pub struct Queue<'a> {
    schedule: &'a Schedule,
    numbers: Peekable<Numbers<'a>>,
    /// For each of a gauntlet's candidates that a worker has, the sittings that have come up since.
    backlogs: HashMap<usize, VecDeque<Vec<u32>>>,
    lookahead: Option<Lookahead>,
}

/// The games that one worker has been given.
#[derive(Default)]
pub struct Batch {
    /// The next one to play is last.
    pub numbers: Vec<u32>,
    candidate: Option<usize>,
    /// The entrants that the lookahead counts as playing.
    entrants: Vec<usize>,
}

impl<'a> Queue<'a> {
    pub fn new(schedule: &'a Schedule, numbers: Numbers<'a>, lookahead: Option<Lookahead>) -> Self {
        Self { schedule, numbers: numbers.peekable(), backlogs: HashMap::new(), lookahead }
    }

    /// Fills a batch that has been played. It stays empty if no games are left for this worker.
    ///
    /// In a gauntlet a batch is one sitting. One candidate's sittings are played in order and never
    /// at once, so that the game at which it is benched cannot depend on the number of workers.
    pub fn refill(&mut self, batch: &mut Batch) {
        if let Some(candidate) = batch.candidate {
            match self.backlogs.get_mut(&candidate).and_then(VecDeque::pop_front) {
                Some(numbers) => return batch.numbers = numbers,
                None => drop(self.backlogs.remove(&candidate)),
            }
            batch.candidate = None;
        }
        let schedule = self.schedule;
        while let Some(sitting) = self.numbers.peek().and_then(|&next| schedule.sitting(next)) {
            let belongs = |&number: &u32| schedule.sitting(number) == Some(sitting);
            let mut numbers: Vec<_> =
                std::iter::from_fn(|| self.numbers.next_if(belongs)).collect();
            numbers.reverse();
            if let Some(backlog) = self.backlogs.get_mut(&sitting.candidate) {
                backlog.push_back(numbers);
            } else {
                self.backlogs.insert(sitting.candidate, VecDeque::new());
                return (batch.numbers, batch.candidate) = (numbers, Some(sitting.candidate));
            }
        }
        if let Some(lookahead) = &mut self.lookahead {
            let next = || {
                let numbers: Vec<u32> = self.numbers.by_ref().take(schedule.batch()).collect();
                let seats = schedule.scheduled(*numbers.first()?).seats;
                Some((numbers, seats))
            };
            (batch.numbers, batch.entrants) =
                lookahead.take(&batch.entrants, next).unwrap_or_default();
        } else {
            batch.numbers.extend(self.numbers.by_ref().take(schedule.batch()));
        }
        batch.numbers.reverse();
    }
}
