//! Finds the moves of Deduction that a seat could have known were poor.

use dealer_protocol::Name;
use dealer_sdk::{
    Holder,
    deduction::{Message, View},
};

use crate::analysis::{Habit, IMPOSSIBLE_GUESS, Judgement, Lapse, names, needless_show};

static HABITS: [Habit; 2] = [
    Habit {
        key: "forgotten_card",
        is_logic: true,
        phrase: "made an accusation that could not win, with a card that you had been shown",
    },
    Habit {
        key: "ruled_out_card",
        is_logic: true,
        phrase: "made an accusation that could not win, with a card that you could have ruled out",
    },
];

/// Judges the answer to `request` that names `cards`.
pub fn judge(view: &View, request: &Message, cards: &[Name]) -> Judgement {
    let lapse = match (request, cards) {
        (Message::MakeAccusation(_), _) => in_naming(view, cards, &HABITS),
        (Message::ForcedGuess(_), _) => in_guess(view, cards),
        (Message::CheckAccusation(check), [shown]) => {
            return in_showing(view, check.accuser, &check.options, shown);
        }
        _ => return Judgement::default(),
    };
    Judgement { was_provable: view.notebook().solution().is_some(), named: names(cards), lapse }
}

pub fn in_showing(view: &View, asker: usize, options: &[Name], shown: &Name) -> Judgement {
    let earlier = view.history().iter().filter(|round| round.accuser == asker);
    needless_show(shown, options, asker, earlier.filter_map(|it| Some((it.card?, it.round))))
}

/// Finds a mistake in naming `cards`. The two `habits` are naming a card that was shown, and naming
/// one that could be ruled out.
pub fn in_naming(view: &View, cards: &[Name], habits: &'static [Habit; 2]) -> Option<Lapse> {
    // A seat that names one of its own cards is bluffing or probing, not trying to win.
    if cards.iter().any(|card| view.hand().contains(card)) {
        return None;
    }
    // Naming a card held by the seat that is asked last probes the others in the same way.
    let last = Holder::Seat((view.seat() + view.players() - 1) % view.players());
    let is_probe = |&card: &Name| view.players() > 2 && view.notebook().holder(card) == Some(last);
    if cards.iter().any(is_probe) {
        return None;
    }
    let (card, reason) = ruled_out(view, cards)?;
    let habit = &habits[usize::from(was_shown(view, card).is_none())];
    Some(habit.lapse(format!("named {card}, {reason}")))
}

pub fn in_guess(view: &View, cards: &[Name]) -> Option<Lapse> {
    let (card, reason) = ruled_out(view, cards)?;
    Some(IMPOSSIBLE_GUESS.lapse(format!("guessed {card}, {reason}")))
}

/// The one of `cards` that is most plainly not in the solution, and why.
fn ruled_out(view: &View, cards: &[Name]) -> Option<(Name, String)> {
    let notebook = view.notebook();
    let wrong = cards.iter().copied().filter(|&card| !notebook.can_be(card, Holder::Solution));
    let card = wrong.min_by_key(|&card| was_shown(view, card).is_none())?;
    let category = view.deck().categories().into_iter().find(|cards| cards.contains(&card))?;
    let proven = category.iter().find(|&&other| notebook.holder(other) == Some(Holder::Solution));
    let reason = match (was_shown(view, card), notebook.holder(card), proven) {
        _ if view.hand().contains(&card) => "which you held".to_owned(),
        (Some((seat, round)), ..) => format!("which seat {seat} had shown you in round {round}"),
        (_, Some(Holder::Seat(seat)), _) => format!("which had to be with seat {seat}"),
        (.., Some(proven)) => format!("though {proven} had to be in the solution"),
        _ => "which had to be in some hand".to_owned(),
    };
    Some((card, reason))
}

/// The seat that showed `card` and the round, if the card has been shown.
fn was_shown(view: &View, card: Name) -> Option<(usize, u32)> {
    let round = view.history().iter().find(|round| round.card == Some(card))?;
    Some((round.refuter?, round.round))
}
