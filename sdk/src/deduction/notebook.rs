//! Turns the rounds of Deduction and Clue into facts.

use dealer_protocol::{
    clue::Accused,
    deduction::{Accusation, Deck, GameStart},
};

use super::Round;
use crate::{Name, notebook::CardCoding};

/// The [notebook](crate::Notebook) of this game.
pub type Notebook = crate::Notebook<Name, Accusation>;

pub(super) fn open(start: &GameStart) -> Notebook {
    let coding = CardCoding {
        find: |deck, card| deck.iter().position(|&other| other == card),
        solution: |cards: Vec<Name>| [cards[0], cards[1], cards[2]].into(),
    };
    let parts = start.deck.categories().map(|cards| (cards.len(), 1));
    let mut notebook =
        Notebook::blank(coding, start.deck.cards().collect(), &start.hand_sizes, &parts);
    notebook
        .require(start.hand_sizes.len() == start.players, "there is not one hand for each seat");
    notebook.learn_hand(start.seat, &start.hand);
    notebook
}

/// Adds a round's facts to the notebook. `correct` is used in place of `round.correct`, and is
/// `None` if it is not known whether the accusation was right.
pub(super) fn note(notebook: &mut Notebook, deck: &Deck, round: &Round, correct: Option<bool>) {
    let Round { accuser, refuter, card, .. } = *round;
    let named = note_passes(notebook, deck, accuser, round.accusation, refuter);
    notebook.require(refuter.is_some() || card.is_none(), "a card is shown, but nobody refutes");
    notebook.require(refuter.is_none() || correct != Some(true), "a right accusation is refuted");
    match (refuter, correct) {
        (Some(refuter), _) => notebook.learn_shown(refuter, &named, card),
        (None, Some(true)) => notebook.assume_holds_none(accuser, &named),
        (None, Some(false)) => notebook.assume_holds_one_of(accuser, &named),
        (None, None) => {}
    }
}

/// Adds that the seats between `accuser` and `refuter` hold none of the cards, and gives the cards.
pub(super) fn note_passes(
    notebook: &mut Notebook,
    deck: &Deck,
    accuser: usize,
    named: Accusation,
    refuter: Option<usize>,
) -> [Name; 3] {
    let named = checked(notebook, deck, accuser, named);
    notebook.require(refuter != Some(accuser), "a seat refutes its own accusation");
    let seats = notebook.seats();
    let asked = (1..seats).map(|step| (accuser + step) % seats);
    for seat in asked.take_while(|&seat| Some(seat) != refuter) {
        notebook.assume_holds_none(seat, &named);
    }
    named
}

/// Adds what an accusation of Clue tells.
pub(super) fn note_verdict(notebook: &mut Notebook, deck: &Deck, verdict: &Accused) {
    let named = checked(notebook, deck, verdict.accuser, verdict.accusation);
    if verdict.correct {
        (0..notebook.seats()).for_each(|seat| notebook.assume_holds_none(seat, &named));
    } else {
        notebook.assume_not_solution(&named);
    }
}

/// The cards that `seat` names. An unknown seat or card is recorded as a contradiction.
fn checked(notebook: &mut Notebook, deck: &Deck, seat: usize, named: Accusation) -> [Name; 3] {
    let named = named.cards();
    let is_sorted = deck.categories().iter().zip(&named).all(|(cards, card)| cards.contains(card));
    notebook.require(is_sorted, "an accusation names an unknown card, or one of another category");
    notebook.require_seat(seat);
    named
}
