//! Tells whether a program is a bot, for a submission that has several.

use dealer_common::Result;
use dealer_process::Program;

use super::{Bot, BotContext, Participant, Quorum, handshake};
use crate::players::TRIAL;

/// Until a game is named, a bot for any game counts.
pub fn answers_hello(program: &Program, context: &BotContext) -> Result<bool> {
    let mut alone = [Participant::new(TRIAL, "", Bot::Resident(program.clone()))];
    let game = context.named_game.as_ref();
    let (_, faults) = handshake(&mut alone, game, Quorum::One, context)?;
    Ok(faults.into_iter().flatten().all(|fault| game.is_none() && fault.cause == "other game"))
}
