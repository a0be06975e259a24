//! The prefixes of a BOT that say how it talks.

use super::{kaggle, speed_clue};

pub const ONE_SHOT: &str = "oneshot:";

/// The command of a BOT, without the prefix that says how it talks.
pub fn without_prefix(given: &str) -> &str {
    if kaggle::is_agent(given) {
        return &given[kaggle::PREFIX.len()..];
    }
    [ONE_SHOT, speed_clue::PREFIX].iter().find_map(|it| given.strip_prefix(it)).unwrap_or(given)
}
