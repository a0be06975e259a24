//! The expert: reads the other seats' hands from their questions, checks that reading while there
//! is time, and guesses when waiting would cost more places in the ranking than a wrong guess is
//! likely to.

use std::borrow::Cow;

use dealer_sdk::{
    Holder,
    cluedo::{Bot, Card, Move, Question, View},
};

use super::{Naive, question, race, reading};

/// The chance that a solution read from the questions is wrong, before any of it is checked.
const DECEIT: f64 = 0.1;

pub struct Expert;

/// The move that the expert would make. It guesses if the facts contradict each other.
pub fn best_move(view: &View) -> Move {
    let facts = view.notebook();
    if facts.contradiction().is_some() {
        return Move::guess(Naive.forced_guess(view));
    }
    if let Some(solution) = facts.solution() {
        return Move::guess(solution);
    }
    let reading = reading::read(view);
    let read_solution = reading.solution();
    let best =
        read_solution.clone().map(|solution| (solution, 1.0)).or_else(|| reading.likeliest());
    let Some((guess, chance)) = best else {
        return Move::guess(Naive.forced_guess(view));
    };

    let mut unchecked = view.opponents().to_vec();
    unchecked.retain(|&seat| guess.iter().any(|&card| facts.can_be(card, Holder::Seat(seat))));
    let deceit = if matches!(reading, Cow::Owned(_)) { DECEIT } else { 0.0 };
    let chance = chance * (1.0 - deceit * unchecked.len() as f64 / view.opponents().len() as f64);
    // If the reading is right the answer is "none". Adding our own cards to the list keeps the
    // others from learning the solution from that answer.
    let check = unchecked.first().filter(|_| read_solution.is_some()).copied();
    if chance >= race::value_of_waiting(view, &guess, chance, check) {
        return Move::guess(guess);
    }
    let Some((seat, mut cards)) = check
        .map(|seat| (seat, [&guess, view.hand()].concat()))
        .or_else(|| question::most_telling(view, &reading))
    else {
        return Move::guess(guess);
    };
    // The order must not reveal which cards matter and which are padding.
    cards.sort_unstable();
    Move::ask(seat, cards)
}

impl Bot for Expert {
    fn make_move(&mut self, view: &View) -> Move {
        best_move(view)
    }

    fn forced_guess(&mut self, view: &View) -> Vec<Card> {
        let likeliest = reading::read(view).likeliest();
        likeliest.map_or_else(|| Naive.forced_guess(view), |(solution, _)| solution)
    }

    /// Prefers a card that the asker has already seen, and then the card shown most often.
    fn show(&mut self, view: &View, question: &Question) -> Card {
        let harmlessness = |&card: &Card| {
            let showings = view.history().iter().filter(|round| round.card == Some(card));
            (showings.clone().any(|round| round.asker == question.asker), showings.count())
        };
        // Shuffled, since a rule such as "the highest" would reveal something about our other
        // cards.
        let options = view.rng().sample(&question.options, question.options.len());
        options.into_iter().max_by_key(harmlessness).unwrap_or(question.options[0])
    }
}
