//! Makes a program an entry of the Speed Clue contest, and refuses runs in which one cannot play.

use dealer_common::{Monitor, Result, bad_input, text::printable};
use dealer_games::Game;
use dealer_process::Program;
use dealer_protocol::clue;
use dealer_results::Cell;

use super::{Bot, BotContext, Participant};
use crate::players::codec::speed_clue::{IDENTIFIER, objection};

pub const PREFIX: &str = "speedclue:";

pub fn entry(mut program: Program, given: &str, context: &BotContext) -> Result<Bot> {
    if context.sandbox.is_some() {
        return Err(bad_input!(
            "`{}` cannot play in the sandbox: a Speed Clue entry needs a socket, and the sandbox \
             allows none. If you trust every bot of this run, pass --no-sandbox",
            printable(given)
        ));
    }
    program.argv.push(IDENTIFIER.to_owned());
    Ok(Bot::Resident(Program { takes_port: true, ..program }))
}

/// Fails if a Speed Clue entry takes part and one of `cells` has settings that it cannot play.
pub fn check_tables(
    participants: &[Participant],
    game: &dyn Game,
    cells: &[Cell],
    monitor: &Monitor,
) -> Result<()> {
    let Some(entry) = participants.iter().find(|it| it.bot.uses_socket()) else { return Ok(()) };
    let name = &entry.entrant.name;
    if game.name() != clue::NAME {
        return Err(bad_input!(
            "{name} cannot play {}: a Speed Clue entry plays only clue; pass --game clue",
            game.name()
        ));
    }
    let mut is_strict = true;
    for cell in cells {
        let rules = dealer_games::set_up(game, cell.seats, &cell.rules, None)?.rules();
        let size = |category| Some(rules.get("deck")?.get(category)?.as_array()?.len());
        let sizes = ["person", "weapon", "location"].map(|it| size(it).unwrap_or(0));
        if let Some((why, fix)) = objection(cell.seats, sizes) {
            return Err(bad_input!("{name} cannot play: {why}; {fix}"));
        }
        is_strict &= rules.get("strict").is_some_and(|strict| *strict == true);
    }
    if !is_strict {
        monitor.warn(&format!(
            "{name} may count on the rules of the Speed Clue contest; to play by them, add \
             --rule strict=true"
        ));
    }
    Ok(())
}
