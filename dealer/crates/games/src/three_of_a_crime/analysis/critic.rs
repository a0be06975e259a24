//! Judges a guess in Three of a Crime.

use dealer_common::text::list;
use dealer_protocol::{Name, three_of_a_crime::Clue};
use dealer_sdk::three_of_a_crime::View;

use crate::analysis::{Habit, Judgement, Lapse, names};

static REPEATED_GUESS: Habit = Habit {
    key: "repeated_guess",
    is_logic: true,
    phrase: "made a guess that had already been made",
};

static MISFIT_GUESS: Habit = Habit {
    key: "misfit_guess",
    is_logic: true,
    phrase: "made a guess that a card on the table had ruled out",
};

pub fn judge(view: &View, guess: &[Name]) -> Judgement {
    Judgement {
        was_provable: view.notebook().count() == 1,
        named: names(guess),
        lapse: find_lapse(view, guess),
    }
}

fn find_lapse(view: &View, guess: &[Name]) -> Option<Lapse> {
    if view.was_guessed(guess) {
        return Some(REPEATED_GUESS.lapse(format!("guessed {} again", list(guess))));
    }
    let shared = |card: &Clue| card.suspects.iter().filter(|one| guess.contains(one)).count();
    let card = view.clues().iter().find(|card| shared(card) != card.match_count)?;
    Some(MISFIT_GUESS.lapse(format!(
        "guessed {}, which has {} of the card {}; the solution has {}",
        list(guess),
        shared(card),
        list(&card.suspects),
        card.match_count,
    )))
}
