//! How the analysis gets advice from a bot, without this crate depending on any bot.

use dealer_sdk::{clue, cluedo, deduction};

/// The functions that recommend a move in the games where that takes a strategy. The caller
/// supplies them.
pub struct Advisor {
    pub deduction: fn(&deduction::View) -> deduction::Accusation,
    pub clue_suggestion: fn(&clue::View) -> clue::Suggestion,
    pub clue_accusation: fn(&clue::View) -> Option<clue::Accusation>,
    pub cluedo: fn(&cluedo::View) -> cluedo::Move,
}
