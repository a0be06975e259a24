//! Reviews one game from one seat's point of view.

use dealer_games::{
    SeatFault,
    analysis::{Choice, Lapse},
};
use dealer_results::Record;

use super::{
    cost::of_wasted_turns,
    trace::{Move, Trace},
};

/// What one seat missed in one game.
pub struct Notes {
    pub game: u32,
    pub seat: usize,
    pub seats: usize,
    pub won: bool,
    /// The round of its first turn on which the solution could be proved.
    pub provable: Option<u32>,
    /// Whether the solution became provable before the winner's last move.
    pub was_in_time: bool,
    /// The round in which it named the solution.
    pub named: Option<u32>,
    /// The turns on which it could have proved the solution, and did something else.
    pub turns_lost: u32,
    /// Its mistakes, with one entry for each kind.
    pub lapses: Vec<Lapses>,
    pub fault: Option<SeatFault>,
    turns: u32,
}

/// The lapses of one kind in one game.
pub struct Lapses {
    pub round: u32,
    pub first: Lapse,
    /// How many turns they wasted. A badly chosen card counts as one turn if it was shown to a
    /// winner.
    turns: u32,
    /// Whether one of them was a guess that ended the seat's game.
    was_final: bool,
}

impl Notes {
    /// The chance that the game would have been won without `lapses`, if it was lost.
    pub fn cost_of(&self, lapses: &Lapses) -> f64 {
        let share = f64::from(lapses.turns) / f64::from(self.turns.max(1));
        match self.won {
            true => 0.0,
            false => of_wasted_turns(if lapses.was_final { 1.0 } else { share }, self.seats),
        }
    }

    fn add(&mut self, round: u32, lapse: &Lapse, choice: &Choice, record: &Record) {
        let earlier = self.lapses.iter().position(|it| it.first.habit.key == lapse.habit.key);
        let place = earlier.unwrap_or(self.lapses.len());
        if earlier.is_none() {
            self.lapses.push(Lapses { round, first: lapse.clone(), turns: 0, was_final: false });
        }
        let lapses = &mut self.lapses[place];
        lapses.was_final |= matches!(choice, Choice::Guess { is_forced: false, .. });
        lapses.turns += match choice {
            Choice::Show { asker, .. } => u32::from(record.winners.contains(asker)),
            _ => 1,
        };
    }
}

pub fn study(Trace { record, replay, moves, .. }: &Trace, seat: usize) -> Notes {
    let mut notes = Notes {
        game: record.number,
        seat,
        seats: record.seats.len(),
        won: record.winners.contains(&seat),
        provable: None,
        was_in_time: false,
        named: None,
        turns_lost: 0,
        lapses: Vec::new(),
        fault: record.fault(seat).cloned(),
        turns: 0,
    };
    for Move { event, choice, judgement, .. } in moves.iter().filter(|it| it.event.seat == seat) {
        notes.turns += u32::from(!event.is_reveal && !event.continues_turn);
        if judgement.was_provable {
            notes.provable.get_or_insert(event.round);
        }
        if replay.hands.solution.iter().all(|card| judgement.named.contains(card)) {
            notes.named = Some(event.round);
        } else if judgement.was_provable {
            // Any other lapse in this move is part of the same mistake, so it is not counted.
            notes.turns_lost += 1;
        } else if let Some(lapse) = &judgement.lapse {
            notes.add(event.round, lapse, choice, record);
        }
    }
    let finish =
        replay.events.iter().rfind(|it| record.winners.contains(&it.seat) && !it.is_reveal);
    notes.was_in_time =
        notes.provable.is_some_and(|round| finish.is_none_or(|finish| round <= finish.round));
    notes
}
