//! Checks a bot for a caller that has done the handshake itself.

use std::time::Duration;

use dealer_common::Result;
use dealer_games::SharedGame;
use dealer_results::Cell;

use super::{checklist::Checklist, verdict::Verdict};
use crate::bots::{BotContext, Participant};

/// Other uploads wait for a check, and a bot that uses its time would need minutes for a whole one.
const BUDGET: Duration = Duration::from_secs(20);

/// Checks a bot that needed the time `took` to answer `hello`. It gets the deals that `dealer
/// check` gives by default, and no deck but those of `cells`.
pub fn check_greeted(
    participant: &mut Participant,
    game: &SharedGame,
    cells: Vec<Cell>,
    took: Duration,
    context: &BotContext,
) -> Result<Verdict> {
    let mut verdict = Verdict::new(&participant.entrant.name);
    Checklist::new(game.clone(), cells, "check", participant, context)?.within(BUDGET).complete(
        took,
        false,
        &mut verdict,
    )?;
    Ok(verdict)
}
