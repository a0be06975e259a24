//! The opponent with which `dealer check` brings about situations that other bots seldom do.

use dealer_sdk::{
    Holder,
    deduction::{Accusation, Bot, View},
};

/// Names its own cards where it can, so that often nobody refutes it, and the game lasts until the
/// bot under test has won.
pub struct Staller;

impl Bot for Staller {
    fn accuse(&mut self, view: &View) -> Accusation {
        let choose = |cards: &[_]| {
            let own = cards.iter().find(|card| view.hand().contains(card));
            let open = || cards.iter().find(|&&c| view.notebook().can_be(c, Holder::Solution));
            *own.or_else(open).unwrap_or(&cards[0])
        };
        view.deck().categories().map(choose).into()
    }
}
