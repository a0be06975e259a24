//! A person, who is sent the same lines as a process and has no time limit.

use dealer_common::{Context, Error, Result, text::printable_lines};
use dealer_games::{
    fault::Fault,
    keyboard::{Interpreter, SeatScreen},
    messages::{HELLO_ID, next_id},
};
use dealer_process::{Clock, Place};
use dealer_protocol::referee::Show;
use serde::Deserialize;
use serde_json::Value;

use super::{Player, PlayerError, Preferences, Request};

/// Where a person plays: a terminal, or a page of the site.
pub trait PersonScreen: SeatScreen {
    /// A game is about to begin. Nobody has been seated yet.
    fn clear_table(&mut self) {}

    fn sit(&mut self, seat: usize);

    /// Shows what a referee lets this seat see, just before a request.
    fn show_board(&mut self, show: Option<&Show>) -> Result<()> {
        match show.filter(|show| !show.text.is_empty()) {
            Some(show) => self.show(&format!("\n{}", printable_lines(show.text.trim_end()))),
            None => Ok(()),
        }
    }

    /// Takes each line that the seat is sent, before it is put into words.
    fn observe(&mut self, _line: &str) {}

    /// Called just before the result of the game is shown.
    fn reach_end(&mut self) {}
}

pub struct Person {
    interpreter: Box<dyn Interpreter>,
    screen: Box<dyn PersonScreen>,
    id: u32,
    reply: String,
    /// An error from handling a notice. It is reported at the next request.
    trouble: Option<Error>,
    /// Whether the referee has drawn what this seat sees at its next request.
    has_board: bool,
}

/// The part of a message that is the same in every game.
#[derive(Deserialize)]
struct Envelope {
    r#type: String,
    #[serde(default)]
    seat: usize,
    observation: Option<Value>,
}

/// Stands in for a board that the referee has not drawn. A list of lists gets a line for each.
fn board_of(observation: &Value) -> Show {
    let lines = match observation {
        Value::Array(rows) if rows.iter().all(Value::is_array) => {
            rows.iter().map(Value::to_string).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, it)| format!("{key} {it}")).collect(),
        other => vec![other.to_string()],
    };
    Show::new(lines.join("\n"), None)
}

impl Person {
    pub fn new(interpreter: Box<dyn Interpreter>, screen: Box<dyn PersonScreen>) -> Self {
        Self {
            interpreter,
            screen,
            id: HELLO_ID,
            reply: String::new(),
            trouble: None,
            has_board: false,
        }
    }

    fn receive(&mut self, line: &[u8]) -> Result<Option<Value>> {
        let Envelope { r#type, seat, observation } =
            serde_json::from_slice(line).context("cannot read a message")?;
        match r#type.as_str() {
            "game_start" => self.screen.sit(seat),
            "game_end" => self.screen.reach_end(),
            _ => {}
        }
        if let Some(observation) = observation.filter(|_| !self.has_board) {
            self.screen.show_board(Some(&board_of(&observation)))?;
        }
        let line = String::from_utf8_lossy(line);
        self.screen.observe(&line);
        self.interpreter.receive(&line, &mut *self.screen)
    }
}

impl Player for Person {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        self.screen.clear_table();
        Ok(Preferences { untimed: true, ..Preferences::default() })
    }

    fn tell(&mut self, notice: &[u8]) {
        if let Err(error) = self.receive(notice) {
            self.trouble.get_or_insert(error);
        }
    }

    fn prepare(&mut self, _place: Place, show: Option<&Show>) {
        self.has_board = show.is_some();
        if let Err(error) = self.screen.show_board(show) {
            self.trouble.get_or_insert(error);
        }
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        self.trouble.take().map_or(Ok(()), Err)?;
        self.id = next_id(self.id);
        let mut line = Vec::new();
        request(self.id, &mut line);
        let mut reply = self
            .receive(&line)?
            .ok_or_else(|| Error::Game("the keyboard has no answer to a request".into()))?;
        clock.charge_in_full();
        reply["id"] = self.id.into();
        self.reply = reply.to_string();
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.id
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        fault
    }

    fn may_retry(&mut self, fault: &Fault) -> bool {
        self.screen.advise(&format!("That is not allowed: {}", fault.detail)).is_ok()
    }
}
