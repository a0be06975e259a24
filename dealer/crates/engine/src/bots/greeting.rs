//! Tests whether a program is a bot, for a submission that contains several programs.

use dealer_classroom::Builder;
use dealer_common::Result;
use dealer_process::Program;

use super::{Bot, BotContext, Participant, Quorum, handshake};
use crate::players::TRIAL;

impl BotContext {
    pub fn builder(&self) -> Builder {
        let context = self.clone();
        let greeter = Box::new(move |program: &Program| answers_hello(program, &context));
        let (timeout, provided) = (self.limits.build_timeout(), self.provided.clone());
        Builder::new(&self.runtime, self.sandbox.clone(), timeout, provided, greeter)
    }
}

/// If no game has been named, a bot that answers `hello` passes whichever game it plays.
fn answers_hello(program: &Program, context: &BotContext) -> Result<bool> {
    let mut alone = [Participant::new(TRIAL, "", Bot::Resident(program.clone()))];
    let game = context.named_game.as_ref();
    let (_, faults) = handshake(&mut alone, game, Quorum::One, context)?;
    Ok(faults.into_iter().flatten().all(|fault| game.is_none() && fault.cause == "other game"))
}
