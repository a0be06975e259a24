//! A person at the terminal, who is sent the same lines as a process and has no time limit.

mod shared_screen;
mod terminal;

use std::sync::Arc;

use dealer_common::{Context, Error, Monitor, Result};
use dealer_engine::{
    players::{Player, PlayerError, Preferences, Request},
    runner::People,
};
use dealer_games::{
    fault::Fault,
    keyboard::{Interpreter, Prompter},
    messages::{HELLO_ID, next_id},
};
use dealer_process::Clock;
use serde::Deserialize;
use serde_json::Value;
use shared_screen::SharedScreen;

pub use terminal::Terminal;

/// Seats people at this terminal.
pub fn people(monitor: &Monitor) -> People {
    let terminal = Terminal::new(monitor);
    Arc::new(move |game, name, people| {
        let keyboard = game.keyboard();
        Box::new(Human {
            interpreter: keyboard.interpreter(),
            shared_screen: SharedScreen::new(
                terminal.clone(),
                name,
                people > 1,
                keyboard.has_secrets(),
            ),
            id: HELLO_ID,
            reply: String::new(),
            trouble: None,
        })
    })
}

struct Human {
    interpreter: Box<dyn Interpreter>,
    shared_screen: SharedScreen,
    id: u32,
    reply: String,
    /// An error from handling a notice. It is reported at the next request.
    trouble: Option<Error>,
}

/// The part of a message that is the same in every game.
#[derive(Deserialize)]
struct Envelope {
    r#type: String,
    #[serde(default)]
    seat: usize,
}

impl Human {
    fn receive(&mut self, line: &[u8]) -> Result<Option<Value>> {
        let Envelope { r#type, seat } =
            serde_json::from_slice(line).context("cannot read a message")?;
        match r#type.as_str() {
            "game_start" => self.shared_screen.sit(seat),
            // Nothing is secret any more, and someone must be told even if nobody had a turn.
            "game_end" => self.shared_screen.watch_if_nobody_does(),
            _ => {}
        }
        self.interpreter.receive(&String::from_utf8_lossy(line), &mut self.shared_screen)
    }
}

impl Player for Human {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        self.shared_screen.reset_shared_state();
        Ok(Preferences { untimed: true, ..Preferences::default() })
    }

    fn tell(&mut self, notice: &[u8]) {
        if let Err(error) = self.receive(notice) {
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
        self.shared_screen.show(&format!("  That is not allowed: {}", fault.detail)).is_ok()
    }
}
