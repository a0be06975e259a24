//! The rules: pure state machines, with no I/O, clock or randomness of their own.
//!
//! Outside this module the dealer does not know which game it is running.

mod cluedo;
mod deduction;
mod three_of_a_crime;

pub mod analysis;
#[cfg(test)]
mod battery;
pub mod drills;
pub mod keyboard;
mod mail;
mod reply;
mod rota;
mod rules;
mod seam;

use anyhow::Result;
pub use mail::{Inboxes, Mail};
pub use reply::parse_reply;
pub use rules::{RuleInfo, Rules};
pub use seam::{Dialect, Game, Outcome, Referee, Setup, Turn};

use crate::{
    error::usage,
    text::{list, suggestion},
};

/// Every game. The first is the default.
pub static GAMES: &[&dyn Game] =
    &[&deduction::Deduction, &cluedo::Cluedo, &three_of_a_crime::ThreeOfACrime];

pub fn find(name: &str) -> Result<&'static dyn Game> {
    GAMES.iter().copied().find(|game| game.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        usage!("there is no game `{name}`; {}", suggestion(name, GAMES.iter().map(|g| g.name())))
    })
}

/// The help of a `--game` option, whose default is the first game unless `preferred` says more.
pub fn help(preferred: &str) -> String {
    let names = list(GAMES.iter().map(|game| game.name()));
    format!("One of {names} [default: {preferred}{}]", GAMES[0].name())
}

/// Checks the settings, and readies the game to be dealt.
pub fn set_up(
    game: &dyn Game,
    seats: usize,
    rules: &Rules,
    max_rounds: Option<u32>,
) -> Result<Box<dyn Setup>> {
    for key in rules.keys() {
        check_rule(game, key)?;
    }
    game.set_up(seats, rules, max_rounds)
}

/// Before the roll call the game may be open, but settings that fit no candidate need not wait
/// for it. The error is that of the named game, or the default.
pub fn check_early<T>(
    named: Option<&'static dyn Game>,
    check: impl Fn(&'static dyn Game) -> Result<T>,
) -> Result<(&'static dyn Game, T)> {
    let attempt = |game| check(game).map(|checked| (game, checked));
    attempt(named.unwrap_or(GAMES[0])).or_else(|error| {
        let mut candidates =
            GAMES.iter().filter(|game| named.is_none() && game.dialect().is_some());
        candidates.find_map(|&game| attempt(game).ok()).ok_or(error)
    })
}

/// What the game says of the rule `key`, if it has one.
pub fn check_rule<'a>(game: &'a dyn Game, key: &str) -> Result<&'a RuleInfo> {
    let find = |game: &'a dyn Game| game.rules().iter().find(|rule| rule.key == key);
    find(game).ok_or_else(|| {
        let advice = match GAMES.iter().find(|&&other| find(other).is_some()) {
            Some(other) => format!("that is a rule of `--game {}`", other.name()),
            None if key.replace('-', "_") == "max_rounds" => "use `--max-rounds`".to_owned(),
            None => suggestion(key, game.rules().iter().map(|rule| rule.key)),
        };
        usage!("{} has no rule `{key}`; {advice}", game.name())
    })
}
