//! A bot for Deduction. `cargo doc -p dealer-sdk --open` says all that `view` knows and what else
//! you can override.

use dealer_sdk::deduction::{self, Accusation, Bot, View};

struct MyBot;

impl Bot for MyBot {
    fn accuse(&mut self, view: &View) -> Accusation {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Look at view.hand(), view.history() and view.notebook(). Debug with eprintln!.
        let [people, weapons, locations] = view.unseen();
        let rng = view.rng();
        Accusation::new(rng.pick(people), rng.pick(weapons), rng.pick(locations))
    }
}

fn main() {
    deduction::run(MyBot);
}
