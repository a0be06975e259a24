//! A bot for Cluedo. `cargo doc -p dealer-sdk --open` says all that `view` knows and what else you
//! can override.

use dealer_sdk::cluedo::{self, Bot, Move, View};

struct MyBot;

impl Bot for MyBot {
    fn make_move(&mut self, view: &View) -> Move {
        // YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
        // Look at view.hand(), view.history() and view.notebook(). Debug with eprintln!.
        let unseen = view.unseen().to_vec();
        if unseen.len() == view.hidden() {
            Move::guess(unseen)
        } else {
            Move::ask(view.rng().pick(view.opponents()), unseen)
        }
    }
}

fn main() {
    cluedo::run(MyBot);
}
