//! Turns the rounds of Generalized Clue into facts.

use dealer_protocol::{
    PlayerExit,
    cluedo::{Card, GameStart},
};

use super::Round;
use crate::notebook::{CardCoding, MAX_CARDS, MAX_SEATS};

/// The [notebook](crate::Notebook) of this game. A solution lists its cards in rising order.
pub type Notebook = crate::Notebook<Card, Vec<Card>>;

/// The cards. To save memory, an oversized deck is cut to one card more than a notebook accepts.
pub(super) fn deck(start: &GameStart) -> impl Iterator<Item = Card> + use<> {
    (1..=start.num_cards).take(MAX_CARDS + 1)
}

/// The seats. An oversized count is cut in the same way as in `deck`.
pub(super) fn seats(start: &GameStart) -> impl Iterator<Item = usize> + use<> {
    (0..start.players).take(MAX_SEATS + 1)
}

pub(super) fn open(start: &GameStart) -> Notebook {
    let coding = CardCoding {
        find: |deck, card: Card| (card as usize).checked_sub(1).filter(|&place| place < deck.len()),
        solution: |cards| cards,
    };
    let deck: Vec<_> = deck(start).collect();
    let hand_sizes: Vec<_> = seats(start).map(|_| start.cards_per_player).collect();
    let parts = [(deck.len(), start.hidden)];
    let mut notebook = Notebook::blank(coding, deck, &hand_sizes, &parts);
    notebook.learn_hand(start.seat, &start.hand);
    notebook
}

pub(super) fn note(notebook: &mut Notebook, round: &Round) {
    notebook.require_seat(round.asker);
    notebook.require(round.asker != round.asked, "a seat asks itself");
    notebook.require(round.shown || round.card.is_none(), "a card is given, but none was shown");
    if round.shown {
        notebook.learn_shown(round.asked, &round.cards, round.card);
    } else {
        notebook.assume_holds_none(round.asked, &round.cards);
    }
}

pub(super) fn note_exit(notebook: &mut Notebook, exit: &PlayerExit) {
    notebook.require_seat(exit.seat);
    if let Some(hand) = &exit.hand {
        notebook.learn_hand(exit.seat, hand);
    }
}
