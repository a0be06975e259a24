//! The bots that are built into `dealer`. They are written on the public SDK and see only what any
//! bot is sent.
//!
//! This library is internal to `dealer`; read it as a set of examples.

use dealer_sdk::{Session, protocol};

pub mod clue;
pub mod cluedo;
pub mod deduction;
pub mod exploiter;
pub mod master;
pub mod neural;
pub mod three_of_a_crime;

/// A built-in bot for one game.
pub struct Builtin {
    /// The bot's name, as written after `builtin:`.
    pub name: &'static str,
    /// How it plays, in a line.
    pub summary: &'static str,
    pub start: fn() -> Session,
}

const BY_GAME: [(&str, &[Builtin]); 4] = [
    (protocol::deduction::NAME, deduction::BUILTINS),
    (protocol::clue::NAME, clue::BUILTINS),
    (protocol::cluedo::NAME, cluedo::BUILTINS),
    (protocol::three_of_a_crime::NAME, three_of_a_crime::BUILTINS),
];

/// The built-in bots of the game called `game`, weakest first. Only a built-in game has any.
pub fn builtins(game: &str) -> &'static [Builtin] {
    BY_GAME.iter().find(|(name, _)| *name == game).map_or(&[], |(_, bots)| bots)
}

/// How often the built-in bot `name` has been replaced by one that plays `game` differently, if it
/// has. Raise this with every such change, so that stored runs and ladders do not mix the two.
pub fn revision(game: &str, name: &str) -> Option<u32> {
    match (game, name) {
        (protocol::deduction::NAME | protocol::clue::NAME, "master") => Some(1),
        _ => None,
    }
}

/// The opponent with which `dealer check` brings about the rare situations of `game`, if it has one.
pub fn unusual_opponent(game: &str) -> Option<Builtin> {
    let start: fn() -> Session = match game {
        protocol::deduction::NAME => || dealer_sdk::deduction::session(deduction::Staller),
        protocol::clue::NAME => || dealer_sdk::clue::session(clue::Hasty),
        protocol::cluedo::NAME => || dealer_sdk::cluedo::session(cluedo::Hasty),
        _ => return None,
    };
    Some(Builtin { name: "opponent", summary: "brings about rare situations", start })
}

/// Plays as the bots called `name`, in whichever game the dealer asks for.
pub fn run(name: &str) {
    let named = BY_GAME.into_iter().flat_map(|(_, bots)| bots).filter(|bot| bot.name == name);
    named.map(|bot| (bot.start)()).reduce(Session::or).expect("a built-in name").run();
}
