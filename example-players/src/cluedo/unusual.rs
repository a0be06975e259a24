//! The opponent with which `dealer check` brings about situations that other bots seldom do.

use dealer_sdk::cluedo::{Bot, Move, View};

/// Asks once about its own cards, which nobody can show, and then guesses and leaves.
pub struct Hasty;

impl Bot for Hasty {
    fn make_move(&mut self, view: &View) -> Move {
        if view.history().iter().any(|round| round.asker == view.seat()) {
            return Move::guess(self.forced_guess(view));
        }
        Move::ask(view.rng().pick(view.opponents()), view.hand().to_vec())
    }
}
