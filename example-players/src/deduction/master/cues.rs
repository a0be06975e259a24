//! The parts of a card's public history that change how readily a seat names it.

use crate::master::{Cue, Knowledge};

/// A state combines the seat's own history with the card, the other seats' history with it, and
/// whether it is late in the game.
pub const STATES: usize = 6 * 3 * 2;

/// From this turn on, counting from 0, a seat often knows part of the solution.
const LATE: usize = 3;

#[derive(Clone, Copy, Default)]
struct Past {
    times: usize,
    in_last_turn: bool,
    unrefuted: bool,
    /// 1 if another seat has named the card, and 2 if nobody refuted that.
    by_others: usize,
}

pub fn cues(knowledge: &Knowledge, index: usize) -> Vec<Option<Cue>> {
    let asker = knowledge.rounds[index].asker;
    let (mut pasts, mut turns) = (vec![Past::default(); knowledge.cards()], 0);
    for round in knowledge.rounds[..index].iter().rev() {
        for &card in &round.cards {
            let past = &mut pasts[card];
            if round.asker == asker {
                past.times += 1;
                past.in_last_turn |= turns == 0;
                past.unrefuted |= round.refuter.is_none();
            } else {
                past.by_others = past.by_others.max(1 + usize::from(round.refuter.is_none()));
            }
        }
        turns += usize::from(round.asker == asker);
    }
    let cue = |past: Past, choices: usize| {
        let own = match past.times {
            0 => 0,
            _ if past.unrefuted => 5,
            times => 2 * times.min(2) - 1 + usize::from(past.in_last_turn),
        };
        let state = (own * 3 + past.by_others) * 2 + usize::from(turns >= LATE);
        (choices > 1).then_some(Cue { state, blind: 1.0 / choices as f32 })
    };
    let cards = knowledge
        .parts
        .iter()
        .flat_map(|part| part.cards.clone().map(|card| (card, part.cards.len())));
    cards.map(|(card, choices)| cue(pasts[card], choices)).collect()
}
