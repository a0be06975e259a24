//! Finds the moves of Generalized Clue that a seat could have known were poor.

use dealer_sdk::{
    Holder,
    cluedo::{Card, Message, View},
};

use crate::analysis::{Habit, IMPOSSIBLE_GUESS, Judgement, Lapse, names, needless_show};

static USELESS_QUESTION: Habit = Habit {
    key: "useless_question",
    is_logic: true,
    phrase: "asked a question whose answer you could have worked out",
};

static KNOWN_CARD_LISTED: Habit = Habit {
    key: "known_card_listed",
    is_logic: true,
    phrase: "listed a card that the seat had already shown you, which let it show nothing new",
};

pub fn judge(view: &View, request: &Message, numbers: &[u32]) -> Judgement {
    let (named, lapse) = match (request, numbers) {
        (Message::Question(question), [shown]) => {
            let earlier = view.history().iter().filter(|round| round.asker == question.asker);
            let seen = earlier.filter_map(|round| Some((round.card?, round.round)));
            return needless_show(shown, &question.options, question.asker, seen);
        }
        (Message::MakeMove(_), [seat, cards @ ..]) if (*seat as usize) < view.players() => {
            (Vec::new(), in_question(view, *seat as usize, cards))
        }
        (Message::MakeMove(_) | Message::ForcedGuess(_), [_, cards @ ..]) => {
            (names(cards), in_guess(view, cards))
        }
        _ => return Judgement::default(),
    };
    Judgement { was_provable: view.notebook().solution().is_some(), named, lapse }
}

fn in_question(view: &View, seat: usize, cards: &[Card]) -> Option<Lapse> {
    let answers = view.history().iter().filter(|round| round.asked == seat);
    let mut seen = answers.filter_map(|round| Some((round.card?, round.round)));
    if let Some((card, round)) = seen.find(|(card, _)| cards.contains(card)) {
        let detail = format!("listed {card}, which seat {seat} had shown you in round {round}");
        return Some(KNOWN_CARD_LISTED.lapse(detail));
    }
    // A seat that lists one of its own cards may be bluffing.
    if cards.iter().any(|card| view.hand().contains(card)) {
        return None;
    }
    let notebook = view.notebook();
    let mut may_hold = notebook.candidates(Holder::Seat(seat));
    may_hold.retain(|card| cards.contains(card));
    let known = match &may_hold[..] {
        [] => "none of them".to_owned(),
        held if held.iter().any(|&card| notebook.holder(card).is_none()) => return None,
        held => format!("just {} of them", super::in_ranges(held)),
    };
    let cards = super::in_ranges(cards);
    Some(USELESS_QUESTION.lapse(format!("asked seat {seat} about {cards}; it had to hold {known}")))
}

fn in_guess(view: &View, cards: &[Card]) -> Option<Lapse> {
    let notebook = view.notebook();
    let possible = notebook.candidates(Holder::Solution);
    let is_left_out = |&&card: &&Card| !cards.contains(&card) && notebook.holder(card).is_some();
    let detail = match cards.iter().find(|card| !possible.contains(card)) {
        Some(card) if view.unseen().contains(card) => {
            format!("guessed {card}, which had to be in some hand")
        }
        Some(card) => format!("guessed {card}, which you had seen"),
        None => format!("left out {}, which had to be hidden", possible.iter().find(is_left_out)?),
    };
    Some(IMPOSSIBLE_GUESS.lapse(detail))
}
