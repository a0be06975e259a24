//! A bot for Three of a Crime. `cargo doc -p dealer-sdk --open` says all that `view` knows.

use dealer_sdk::{
    Name,
    three_of_a_crime::{self, Bot, View},
};

struct MyBot;

impl Bot for MyBot {
    fn guess(&mut self, view: &View) -> Vec<Name> {
        // YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
        // Look at view.clues() and view.notebook(). Debug with eprintln!.
        loop {
            let suspects = view.rng().sample(view.suspects(), view.match_length());
            if !view.was_guessed(&suspects) {
                return suspects;
            }
        }
    }
}

fn main() {
    three_of_a_crime::run(MyBot);
}
