//! From the words that name a bot to something that can be seated.

mod hash;
mod naming;
mod roll_call;
mod spec;

use std::sync::Arc;

use anyhow::Result;
pub use hash::content_hash;
pub use naming::number_repeats;
pub use roll_call::{Conditions, Quorum, roll_call};
pub use spec::{rebase, resolve, resolve_all, split_name};

use crate::{
    error::usage,
    fault::Fault,
    games::Game,
    journal::Entrant,
    os::Program,
    players::{InProcess, Log, Resident},
    text,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Builtin(String),
    Human,
    Resident(Program),
    OneShot(Program),
}

/// An entrant, and the means to make it play.
pub struct Contender {
    pub entrant: Entrant,
    pub bot: Bot,
    pub log: Arc<Log>,
    /// The process that answered the roll call.
    pub warm: Option<Box<Resident>>,
}

impl Contender {
    pub fn new(name: &str, given_as: &str, bot: Bot) -> Self {
        let entrant = Entrant { name: name.into(), bot: given_as.into(), ..Entrant::default() };
        Self { entrant, bot, log: Log::new(name), warm: None }
    }

    pub fn rename(&mut self, name: &str) {
        (self.entrant.name, self.log) = (name.to_owned(), Log::new(name));
    }
}

/// What the plan records of them.
pub fn entrants(contenders: &[Contender]) -> Vec<Entrant> {
    contenders.iter().map(|contender| contender.entrant.clone()).collect()
}

/// For a bot without which the run cannot go on. `output` is what its compiler said.
pub fn cannot_play(name: &str, reason: &str, output: &str) -> anyhow::Error {
    let (reason, output) = (text::printable(reason), text::printable_lines(output));
    usage!("{}", format!("{name} cannot play: {reason}\n{output}").trim_end())
}

/// Fails with the first fault of a roll call.
pub fn require_all(contenders: &[Contender], faults: Vec<Option<Fault>>) -> Result<()> {
    match contenders.iter().zip(faults).find_map(|(contender, fault)| Some((contender, fault?))) {
        None => Ok(()),
        Some((contender, fault)) => {
            Err(usage!("{} failed `hello`: {fault}", contender.entrant.name))
        }
    }
}

/// A player of `game` by the name that follows `builtin:`.
pub fn builtin(game: &dyn Game, name: &str, seated_as: &str) -> Result<InProcess> {
    let builtin = game.builtins().iter().find(|builtin| builtin.name == name).ok_or_else(|| {
        let advice = text::suggestion(name, game.builtins().iter().map(|builtin| builtin.name));
        usage!("there is no built-in bot `{name}`; {advice}")
    })?;
    Ok(InProcess::new(seated_as, game.name(), builtin.start))
}
