//! The bots that are built into `dealer`. They are written on the public SDK and see only what any
//! bot is sent.
//!
//! This library is internal to `dealer`; read it as a set of examples.

use dealer_sdk::Session;

pub mod clue;
pub mod cluedo;
pub mod deduction;
pub mod master;
mod sort;
pub mod three_of_a_crime;

/// A built-in bot for one game.
pub struct Builtin {
    /// The bot's name, as written after `builtin:`.
    pub name: &'static str,
    /// How it plays, in a line.
    pub summary: &'static str,
    pub start: fn() -> Session,
}

/// Plays as the bots called `name`, in whichever game the dealer asks for.
pub fn run(name: &str) {
    let all = [deduction::BUILTINS, clue::BUILTINS, cluedo::BUILTINS, three_of_a_crime::BUILTINS];
    let named = all.into_iter().flatten().filter(|bot| bot.name == name);
    named.map(|bot| (bot.start)()).reduce(Session::or).expect("a built-in name").run();
}
