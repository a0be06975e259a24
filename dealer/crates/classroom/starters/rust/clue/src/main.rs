//! A bot for Clue. `cargo doc -p dealer-sdk --open` says all that `view` knows and what else you
//! can override.

use dealer_sdk::clue::{self, Accusation, Bot, Suggestion, View};

struct MyBot;

impl Bot for MyBot {
    fn suggest(&mut self, view: &View) -> Suggestion {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Look at view.hand(), view.history() and view.notebook(). Debug with eprintln!.
        view.unseen().map(|cards| view.rng().pick(cards)).into()
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        // None passes. A wrong accusation puts you out, so for now it waits until nobody refutes.
        view.unrefuted()
    }
}

fn main() {
    clue::run(MyBot);
}
