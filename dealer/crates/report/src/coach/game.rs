//! Reviews one game from one seat's point of view.

use dealer_games::{Game, analysis::Lapse};
use dealer_results::{Record, replay::Replay};

/// What one seat missed in one game.
pub struct Notes {
    pub game: u32,
    pub seat: usize,
    pub won: bool,
    /// The round of its first turn on which the solution could be proved.
    pub provable: Option<u32>,
    /// The round in which it named the solution.
    pub named: Option<u32>,
    /// The turns on which it could have proved the solution, and did something else.
    pub turns_lost: u32,
    /// The first lapse of each kind, with its round.
    pub lapses: Vec<(u32, Lapse)>,
}

/// `None` if the game has no analysis, or refuses a line.
pub fn study(game: &dyn Game, record: &Record, replay: &Replay, seat: usize) -> Option<Notes> {
    let mut tracker = game.analysis().tracker()?;
    let mut notes = Notes {
        game: record.number,
        seat,
        won: record.winners.contains(&seat),
        provable: None,
        named: None,
        turns_lost: 0,
        lapses: Vec::new(),
    };
    let mut taken = 0;
    for event in replay.events.iter().filter(|event| event.seat == seat && !event.by_dealer) {
        let Some(numbers) = &event.numbers else { break };
        let request = event.sent_before[seat];
        for line in replay.sent[seat].get(taken..=request)? {
            tracker.take(line).ok()?;
        }
        taken = request + 1;

        let judgement = tracker.judge(numbers);
        if judgement.was_provable {
            notes.provable.get_or_insert(event.round);
        }
        if replay.hands.solution.iter().all(|card| judgement.named.contains(card)) {
            notes.named = Some(event.round);
        } else if judgement.was_provable {
            // Any other lapse in this move is part of the same mistake, so it is not counted.
            notes.turns_lost += 1;
        } else if let Some(lapse) = judgement.lapse
            && notes.lapses.iter().all(|(_, earlier)| earlier.habit.key != lapse.habit.key)
        {
            notes.lapses.push((event.round, lapse));
        }
    }
    Some(notes)
}
