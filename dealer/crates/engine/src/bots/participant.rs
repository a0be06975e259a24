//! An entrant together with the bot that plays for it.

use std::sync::Arc;

use dealer_common::{Error, Result, bad_input, text};
use dealer_games::{Game, fault::Fault};
use dealer_process::{Log, Program};
use dealer_results::{Entrant, Postponed};

use crate::players::{
    Builtin, Resident,
    codec::{self, Codec},
};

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
    /// The protocol that it speaks in `game`, or `None` if it is not a program.
    pub fn codec(&self, game: &dyn Game) -> Option<Box<dyn Codec>> {
        match self {
            Self::Resident(program) => Some(codec::for_resident(program)),
            Self::OneShot(_) => Some(codec::for_one_shot(game)),
            Self::Builtin(_) | Self::Human | Self::Unavailable => None,
        }
    }

    /// Whether it gets the dealer's messages unchanged in `game`.
    pub fn gets_messages_verbatim(&self, game: &dyn Game) -> bool {
        self.codec(game).is_none_or(|codec| codec.is_verbatim())
    }

    /// Whether it is a program that talks over a socket, and not over stdin and stdout.
    pub fn uses_socket(&self) -> bool {
        matches!(self, Self::Resident(program) if !codec::for_resident(program).uses_stdio())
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

/// Moves a host error into the inner result, so that `?` passes on only the other errors.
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
    let builtins = Builtin::all(game);
    builtins.iter().find(|builtin| builtin.name == name).copied().ok_or_else(|| {
        let advice = text::suggestion(name, builtins.iter().map(|builtin| builtin.name));
        bad_input!("there is no built-in bot `{name}`; {advice}")
    })
}
