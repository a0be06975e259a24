//! An entrant, and the means to make it play.

use std::sync::Arc;

use dealer_common::{Error, Result, bad_input, text};
use dealer_games::{Builtin, Game, fault::Fault};
use dealer_process::{Log, Program};
use dealer_results::{Entrant, Postponed};

use crate::players::Resident;

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Builtin(String),
    Human,
    Resident(Program),
    OneShot(Program),
    /// The host could not build it, or cannot run it.
    Unavailable,
}

impl Bot {
    pub fn is_speed_clue(&self) -> bool {
        matches!(self, Self::Resident(program) if program.takes_port)
    }
}

pub struct Participant {
    pub entrant: Entrant,
    pub bot: Bot,
    pub log: Arc<Log>,
    /// The process that answered the handshake.
    pub warm: Option<Box<Resident>>,
    /// Whether it passed the handshake when the run began, and so can no longer be excluded.
    pub is_admitted: bool,
}

impl Participant {
    pub fn new(name: &str, given_as: &str, bot: Bot) -> Self {
        let entrant = Entrant { name: name.into(), bot: given_as.into(), ..Entrant::default() };
        Self { entrant, bot, log: Log::new(name), warm: None, is_admitted: false }
    }

    /// Leaves it without a result until `resume` can play it.
    pub fn postpone(&mut self, reason: String) {
        self.entrant.postponed = Some(Postponed { reason, is_admitted: self.is_admitted });
        (self.bot, self.warm) = (Bot::Unavailable, None);
    }

    pub fn rename(&mut self, name: &str) {
        (self.entrant.name, self.log) = (name.to_owned(), Log::new(name));
    }
}

/// Moves the host's trouble into the inner result, so that `?` passes on only other errors.
pub fn split_host_trouble<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(error @ (Error::Host(_) | Error::Io { .. })) => Ok(Err(error.to_string())),
        other => other.map(Ok),
    }
}

/// The entrants as the plan records them.
pub fn entrants(participants: &[Participant]) -> Vec<Entrant> {
    participants.iter().map(|participant| participant.entrant.clone()).collect()
}

/// The error for a required bot that cannot play. `output` is its compiler's output.
pub fn cannot_play(name: &str, reason: &str, output: &str) -> Error {
    let (reason, output) = (text::printable(reason), text::printable_lines(output));
    bad_input!("{}", format!("{name} cannot play: {reason}\n{output}").trim_end())
}

/// Fails with the first fault from the handshake, if there is one.
pub fn require_all(participants: &[Participant], faults: Vec<Option<Fault>>) -> Result<()> {
    match participants
        .iter()
        .zip(faults)
        .find_map(|(participant, fault)| Some((participant, fault?)))
    {
        None => Ok(()),
        Some((participant, fault)) => {
            Err(bad_input!("{} failed `hello`: {fault}", participant.entrant.name))
        }
    }
}

/// The bot of `game` with the name that follows `builtin:`.
pub fn find_builtin(game: &dyn Game, name: &str) -> Result<Builtin> {
    let builtins = game.builtins();
    builtins.iter().find(|builtin| builtin.name == name).copied().ok_or_else(|| {
        let advice = text::suggestion(name, builtins.iter().map(|builtin| builtin.name));
        bad_input!("there is no built-in bot `{name}`; {advice}")
    })
}
