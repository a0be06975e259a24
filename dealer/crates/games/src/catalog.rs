//! The built-in games, and checking a game's settings.

use std::sync::Arc;

use dealer_common::{Result, bad_input, text::suggestion};

use crate::{
    clue::Clue,
    cluedo::Cluedo,
    deduction::Deduction,
    game::{Game, Setup, SharedGame},
    rules::{RuleInfo, Rules},
    three_of_a_crime::ThreeOfACrime,
};

/// Every built-in game, the default first.
pub fn all() -> Vec<SharedGame> {
    vec![default_game(), Arc::new(Cluedo), Arc::new(ThreeOfACrime), Arc::new(Clue)]
}

pub fn default_game() -> SharedGame {
    Arc::new(Deduction)
}

/// The game that one-shot players choose at the handshake if the user has named none.
pub fn one_shot_game() -> SharedGame {
    Arc::new(ThreeOfACrime)
}

pub fn find(name: &str) -> Result<SharedGame> {
    let games = all();
    games.iter().find(|game| game.name().eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
        let advice = suggestion(name, games.iter().map(|game| game.name()));
        bad_input!("there is no game `{name}`; {advice}")
    })
}

/// Checks the settings, and readies the game to be dealt.
pub fn set_up(
    game: &dyn Game,
    seats: usize,
    rules: &Rules,
    max_rounds: Option<u32>,
) -> Result<Arc<dyn Setup>> {
    for key in rules.keys() {
        check_rule(game, key)?;
    }
    game.set_up(seats, rules, max_rounds)
}

/// If no game is named, one-shot players may still choose one at the handshake. This finds the first
/// possible game that passes `check`, so that bad settings are refused before any bot is built.
/// The error is that of the named game, or of the default.
pub fn check_early<T>(
    named: Option<&SharedGame>,
    check: impl Fn(&dyn Game) -> Result<T>,
) -> Result<(SharedGame, T)> {
    let attempt = |game: SharedGame| check(&*game).map(|checked| (game, checked));
    attempt(named.cloned().unwrap_or_else(default_game)).or_else(|error| {
        if named.is_some() { Err(error) } else { attempt(one_shot_game()).or(Err(error)) }
    })
}

/// Returns the description of the rule `key`, or an error with advice if the game has no such rule.
pub fn check_rule(game: &dyn Game, key: &str) -> Result<RuleInfo> {
    let find = |game: &dyn Game| game.rules().into_iter().find(|rule| rule.key == key);
    find(game).ok_or_else(|| {
        let rules = game.rules();
        let advice = match all().iter().find(|other| find(other.as_ref()).is_some()) {
            Some(other) => format!("that is a rule of `--game {}`", other.name()),
            None if key.replace('-', "_") == "max_rounds" => "use `--max-rounds`".to_owned(),
            None if rules.is_empty() => "it has no rules to set".to_owned(),
            None => suggestion(key, rules.iter().map(|rule| rule.key.as_str())),
        };
        bad_input!("{} has no rule `{key}`; {advice}", game.name())
    })
}
