//! Players of Generalized Clue.

mod expert;
pub mod master;
mod question;
mod race;
mod reading;
mod unusual;

use dealer_sdk::{
    Holder,
    cluedo::{Bot, Card, Move, View, session},
};

pub use self::expert::{Expert, best_move};
pub(crate) use self::unusual::Hasty;
use crate::Builtin;

/// Weakest first.
pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "random",
        summary: "asks any question, and guesses only when forced",
        start: || session(Random),
    },
    Builtin {
        name: "naive",
        summary: "asks about all cards that it has not seen",
        start: || session(Naive),
    },
    Builtin {
        name: "logic",
        summary: "asks about all cards that a seat may hold, and guesses on proof",
        start: || session(Logic),
    },
    Builtin {
        name: "expert",
        summary: "reads hands from questions, and guesses early when that pays",
        start: || session(Expert),
    },
    Builtin {
        name: "master",
        summary: "reads each seat's habits, mixes its lists, and times its guess",
        start: || session(master::Master::default()),
    },
];

pub struct Random;

impl Bot for Random {
    fn make_move(&mut self, view: &View) -> Move {
        let rng = view.rng();
        loop {
            let cards: Vec<Card> = (1..=view.num_cards()).filter(|_| rng.below(2) == 0).collect();
            if !cards.is_empty() {
                return Move::ask(rng.pick(view.opponents()), cards);
            }
        }
    }

    fn forced_guess(&mut self, view: &View) -> Vec<Card> {
        let cards: Vec<Card> = (1..=view.num_cards()).collect();
        view.rng().sample(&cards, view.hidden())
    }
}

pub struct Naive;

impl Bot for Naive {
    fn make_move(&mut self, view: &View) -> Move {
        let unseen = view.unseen().to_vec();
        if unseen.len() == view.hidden() {
            return Move::guess(unseen);
        }
        Move::ask(view.rng().pick(view.opponents()), unseen)
    }
}

pub struct Logic;

impl Bot for Logic {
    fn make_move(&mut self, view: &View) -> Move {
        let notebook = view.notebook();
        if let Some(solution) = notebook.solution() {
            return Move::guess(solution);
        }
        // While the solution is unproven, at least one opponent's hand is not fully known.
        for seat in view.rng().sample(view.opponents(), view.players()) {
            let mut cards = notebook.candidates(Holder::Seat(seat));
            cards.retain(|&card| notebook.holder(card).is_none());
            if !cards.is_empty() {
                return Move::ask(seat, cards);
            }
        }
        Move::guess(self.forced_guess(view))
    }

    fn forced_guess(&mut self, view: &View) -> Vec<Card> {
        let deal = view.notebook().sample(view.rng());
        deal.map_or_else(|| Naive.forced_guess(view), |deal| deal.solution)
    }
}
