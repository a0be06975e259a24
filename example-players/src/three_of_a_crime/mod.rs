//! Players of Three of a Crime.

mod expert;

use dealer_sdk::{
    Name,
    three_of_a_crime::{Bot, View, session},
};

pub use self::expert::Expert;
use crate::Builtin;

/// Weakest first.
pub static BUILTINS: &[Builtin] = &[
    Builtin { name: "random", summary: "makes any guess", start: || session(Random) },
    Builtin { name: "naive", summary: "makes a guess not yet made", start: || session(Naive) },
    Builtin {
        name: "logic",
        summary: "makes a guess that fits all that is public",
        start: || session(Logic),
    },
    Builtin {
        name: "expert",
        summary: "makes the fitting guess that helps the next seat least",
        start: || session(Expert),
    },
    Builtin {
        name: "master",
        summary: "plays as the expert, since nothing is private in this game",
        start: || session(Expert),
    },
];

pub struct Random;

impl Bot for Random {
    fn guess(&mut self, view: &View) -> Vec<Name> {
        view.rng().sample(view.suspects(), view.match_length())
    }
}

pub struct Naive;

impl Bot for Naive {
    fn guess(&mut self, view: &View) -> Vec<Name> {
        // The loop ends, because at least one guess, the solution, has not been made yet.
        loop {
            let guess = Random.guess(view);
            if !view.was_guessed(&guess) {
                return guess;
            }
        }
    }
}

pub struct Logic;

impl Bot for Logic {
    fn guess(&mut self, view: &View) -> Vec<Name> {
        view.notebook().sample(view.rng()).unwrap_or_else(|| Random.guess(view))
    }
}
