//! Wraps the bot under test, and records what it is sent and how it responds.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use dealer_common::{Error, Result};
use dealer_games::{drills::Situation, fault::Fault};
use dealer_process::{Clock, Ending};
use serde_json::Value;

use crate::players::{Player, PlayerError, Preferences, Request, Resident};

const UNKNOWN_FIELD: &[u8] = br#","added_later":{"note":"ignore this","sizes":[1,2],"more":null}"#;
const UNKNOWN_NOTICE: &[u8] = b"{\"type\":\"added_later\",\"note\":\"ignore this\"}\n";
/// Once the recording is longer than this, it is cleared at the start of the next game.
const RECORDED_BYTES: usize = 4 << 20;

pub enum Subject {
    Resident(Box<Resident>),
    Other(Box<dyn Player>),
}

/// Something that a later version of the protocol might add, which a bot must ignore.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ProtocolExtension {
    #[default]
    None,
    Field,
    Notice,
}

pub struct Probe {
    subject: Subject,
    pub situations: Vec<Situation>,
    pub addition: ProtocolExtension,
    /// For each situation, whether the bot has made a legal move in it or after it.
    pub survived: Vec<bool>,
    /// The situations that the bot has met since its second-to-last reply, oldest first; see
    /// [`Self::settle`].
    pending: Vec<usize>,
    /// How many of `pending` led up to the last reply.
    answered: usize,
    /// How many of `pending` were left over when this game began.
    from_last_game: usize,
    /// The situations that were pending when the latest fault occurred.
    pub suspects: Vec<usize>,
    /// The lines sent to the present process, or to the one that has just faulted.
    pub recording: Vec<u8>,
    /// Games begun with the present process.
    pub games_in_process: u32,
    /// Whether a process exited between two games and had to be restarted.
    pub was_restarted: bool,
    pub slowest: Option<(Duration, String)>,
    pub preferences: Preferences,
    /// After this the bot is asked nothing more, and its game is abandoned.
    pub deadline: Option<Instant>,
    reply: String,
}

impl Probe {
    pub fn new(subject: Subject, situations: Vec<Situation>) -> Self {
        Self {
            subject,
            survived: vec![false; situations.len()],
            situations,
            addition: ProtocolExtension::None,
            pending: Vec::new(),
            answered: 0,
            from_last_game: 0,
            suspects: Vec::new(),
            recording: Vec::new(),
            games_in_process: 0,
            was_restarted: false,
            slowest: None,
            preferences: Preferences::default(),
            deadline: None,
            reply: String::new(),
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn is_resident(&self) -> bool {
        matches!(self.subject, Subject::Resident(_))
    }

    /// Closes the bot's stdin. Returns how it ended, if it did so within `patience`, and the last
    /// lines of its stderr.
    pub fn hang_up(&mut self, patience: Duration) -> Result<(Option<Ending>, Vec<String>)> {
        let Subject::Resident(resident) = &mut self.subject else { return Ok((None, vec![])) };
        let mut clock = Clock::start(Some(patience));
        resident.hang_up(&mut clock);
        let ending = resident.await_exit(&mut clock)?;
        Ok((ending, self.stop()))
    }

    /// Stops the process, so that the next game gets a new one. Returns its last stderr lines.
    pub fn stop(&mut self) -> Vec<String> {
        self.settle();
        std::mem::take(&mut self.dismiss(Fault::illegal("drill", "it is stopped")).stderr)
    }

    fn player(&mut self) -> &mut dyn Player {
        match &mut self.subject {
            Subject::Resident(resident) => &mut **resident,
            Subject::Other(player) => &mut **player,
        }
    }

    /// Marks the situations up to the last reply as survived. That has to wait until the game goes
    /// on without dismissing the bot, since only then is the reply known to be legal.
    fn settle(&mut self) {
        for situation in self.pending.drain(..std::mem::take(&mut self.answered)) {
            self.survived[situation] = true;
        }
    }

    /// Records a message and the situation that it belongs to, and returns its type.
    fn note(&mut self, line: &[u8]) -> String {
        let message: Value = serde_json::from_slice(line).unwrap_or_default();
        // Take the last match, since the rarer situations are listed after the general ones.
        self.pending.extend(self.situations.iter().rposition(|one| one.describes(&message)));
        self.recording.extend_from_slice(line);
        message["type"].as_str().unwrap_or_default().to_owned()
    }
}

impl ProtocolExtension {
    /// Changes the message that starts at `start`, keeping `state` as its last field.
    fn apply(self, line: &mut Vec<u8>, start: usize) {
        if self == Self::Field {
            let state = memchr::memmem::find(&line[start..], br#","state":{"#);
            let place = state.map_or(line.len() - "}\n".len(), |offset| start + offset);
            line.splice(place..place, UNKNOWN_FIELD.iter().copied());
        }
    }
}

impl Player for Probe {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        self.settle();
        if self.games_in_process == 0 || self.recording.len() > RECORDED_BYTES {
            self.recording.clear();
        }
        self.from_last_game = self.pending.len();
        self.games_in_process += 1;
        self.preferences = self.player().begin()?;
        Ok(self.preferences)
    }

    fn tell(&mut self, notice: &[u8]) {
        self.settle();
        let mut line = notice.to_vec();
        self.addition.apply(&mut line, 0);
        self.note(&line);
        self.player().tell(&line);
        if self.addition == ProtocolExtension::Notice {
            self.note(UNKNOWN_NOTICE);
            self.player().tell(UNKNOWN_NOTICE);
        }
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        self.settle();
        if self.is_out_of_time() {
            return Err(Error::Abandoned.into());
        }
        let (addition, sent) = (self.addition, RefCell::new(Vec::new()));
        let write = |id, line: &mut Vec<u8>| {
            let start = line.len();
            request(id, line);
            addition.apply(line, start);
            sent.borrow_mut().push(line[start..].to_vec());
        };
        let reply = self.player().ask(&write, clock).map(str::to_owned);
        let mut sent = sent.into_inner();
        if let (Subject::Resident(resident), Some(last)) = (&self.subject, sent.last_mut())
            && resident.last_request().len() > last.len()
        {
            // The resident has added the `notebook` field, so record the request as it was really
            // sent.
            resident.last_request().clone_into(last);
        }
        // A request is written twice only when it goes to a second process.
        let is_restart = sent.len() > 1;
        if is_restart {
            self.pending.drain(..self.from_last_game.min(self.pending.len()));
        }
        let kind = sent.last().map(|line| self.note(line)).unwrap_or_default();
        self.reply = reply?;
        self.was_restarted |= is_restart;
        self.answered = self.pending.len();
        self.slowest = self.slowest.take().max(Some((clock.charged(), kind)));
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        match &self.subject {
            Subject::Resident(resident) => resident.last_id(),
            Subject::Other(player) => player.last_id(),
        }
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        self.suspects = std::mem::take(&mut self.pending);
        (self.answered, self.games_in_process) = (0, 0);
        self.player().dismiss(fault)
    }
}
