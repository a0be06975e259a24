//! Finds the moves of Clue that a seat could have known were poor.

use dealer_protocol::Name;
use dealer_sdk::clue::{Message, View};

use crate::{
    analysis::{Habit, IMPOSSIBLE_GUESS, Judgement, Lapse, names},
    deduction::analysis::critic::{in_guess, in_naming, in_showing},
};

static HABITS: [Habit; 2] = [
    Habit {
        key: "forgotten_card",
        is_logic: true,
        phrase: "wasted a suggestion on a card that you had been shown",
    },
    Habit {
        key: "ruled_out_card",
        is_logic: true,
        phrase: "wasted a suggestion on a card that you could have ruled out",
    },
];

/// Judges the answer to `request` that names `cards`.
pub fn judge(view: &View, request: &Message, cards: &[Name]) -> Judgement {
    let is_proven = || view.notebook().solution().is_some();
    match (request, cards) {
        // A seat with a proof must still suggest something before it may accuse.
        (Message::MakeSuggestion(_), _) if !is_proven() => {
            Judgement { lapse: in_naming(view, cards, &HABITS), ..Judgement::default() }
        }
        (Message::MayAccuse(_) | Message::ForcedGuess(_), _) => Judgement {
            was_provable: is_proven(),
            named: names(cards),
            lapse: in_guess(view, cards).or_else(|| repeated(view, cards)),
        },
        (Message::CheckSuggestion(check), [shown]) => {
            in_showing(view, check.suggester, &check.options, shown)
        }
        _ => Judgement::default(),
    }
}

fn repeated(view: &View, cards: &[Name]) -> Option<Lapse> {
    let wrong = view.accusations().iter().find(|wrong| wrong.accusation.cards() == cards)?;
    let (seat, round) = (wrong.accuser, wrong.round);
    let detail =
        format!("guessed the very cards with which seat {seat} was wrong in round {round}");
    Some(IMPOSSIBLE_GUESS.lapse(detail))
}
