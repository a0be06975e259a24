//! Runs a single file as a tournament would, so that `check` predicts the tournament.

use dealer_common::{Result, text::printable};

use super::{Bot, BotContext, Participant, cannot_play, naming::name_of, resolve, split_name};

/// Works like [`resolve`], except that a single file runs in a folder of its own, as it would if it
/// had been handed in, and that the driver is used even for a whole program.
pub fn resolve_as_submission(spec: &str, context: &BotContext) -> Result<Participant> {
    let workdir = context.runtime.workdir();
    let (chosen, given) = split_name(spec, workdir);
    let path = workdir.join(given);
    if given == "human" || !(path.is_file() || (path.is_dir() && context.provided.is_some())) {
        return resolve(spec, context);
    }
    let prepared = context.builder().prepare_cached(&path, false)?;
    let program = prepared.map_err(|it| cannot_play(given, &it.reason, &it.output))?;
    let name =
        chosen.map_or_else(|| printable(&name_of(&[given.to_owned()], workdir)), str::to_owned);
    Ok(Participant::new(&name, given, Bot::Resident(program)))
}
