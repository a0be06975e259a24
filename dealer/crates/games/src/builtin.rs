//! Bots that run inside the dealer.

use std::any::Any;

use dealer_common::json::write_line;
use dealer_sdk::Session;
use serde_json::{Value, json};

use crate::seed::SeededRng;

/// A bot in the dealer's own process. It is sent the same messages as any other.
pub trait LocalBot {
    /// Takes one line, and for a request adds the reply to `output`. `None` if it cannot go on.
    fn receive(&mut self, line: &str, output: &mut Vec<u8>) -> Option<()>;

    /// Whether it has [`Self::receive_value`], which saves most of the time of a quick bot.
    fn takes_values(&self) -> bool {
        false
    }

    /// As [`Self::receive`], for a message that was never encoded.
    fn receive_value(&mut self, _message: &mut dyn Any, _reply: &mut dyn Any) -> Option<()> {
        None
    }

    /// Why it could not go on.
    fn excuse(&self) -> &'static str {
        "the built-in bot failed"
    }
}

impl LocalBot for Session {
    fn receive(&mut self, line: &str, output: &mut Vec<u8>) -> Option<()> {
        Session::receive(self, line, output).ok()
    }

    fn takes_values(&self) -> bool {
        Session::takes_values(self)
    }

    fn receive_value(&mut self, message: &mut dyn Any, reply: &mut dyn Any) -> Option<()> {
        Session::receive_value(self, message, reply)
    }
}

#[derive(Clone, Copy)]
pub struct Builtin {
    /// What follows `builtin:`.
    pub name: &'static str,
    /// How it plays, in a line.
    pub summary: &'static str,
    /// `None` for [`RandomBot`], which needs no SDK for its game.
    session: Option<fn() -> Session>,
}

impl Builtin {
    pub fn new(name: &'static str, summary: &'static str, session: fn() -> Session) -> Self {
        Self { name, summary, session: Some(session) }
    }

    /// Answers each request with one of its `legal` moves, as `move`.
    pub fn random() -> Self {
        Self { name: "random", summary: "picks any legal move", session: None }
    }

    pub(crate) fn list(examples: &[dealer_example_players::Builtin]) -> Vec<Self> {
        examples.iter().map(|bot| Self::new(bot.name, bot.summary, bot.start)).collect()
    }

    pub fn start(&self) -> Box<dyn LocalBot> {
        match self.session {
            Some(session) => Box::new(session()),
            None => Box::new(RandomBot(SeededRng::new([0; 32], 0))),
        }
    }
}

struct RandomBot(SeededRng);

impl LocalBot for RandomBot {
    fn excuse(&self) -> &'static str {
        "builtin:random can answer only a request that lists its `legal` moves"
    }

    fn receive(&mut self, line: &str, output: &mut Vec<u8>) -> Option<()> {
        let message: Value = line.parse().ok()?;
        match (message["type"].as_str()?, message.get("id")) {
            ("game_start", _) => self.0 = SeededRng::new([0; 32], message["seed"].as_u64()?),
            ("hello", Some(id)) => write_line(output, &json!({"id": id})),
            (_, Some(id)) => {
                let legal = message["legal"].as_array().filter(|legal| !legal.is_empty())?;
                write_line(output, &json!({"id": id, "move": legal[self.0.below(legal.len())]}));
            }
            (_, None) => {}
        }
        Some(())
    }
}
