//! The protocol of the Speed Clue contest, whose entries can play `clue`. Each of the dealer's messages
//! becomes one of the contest's. It is sent on a socket, and must be answered before the next is sent.

mod faults;
mod wire;

use dealer_games::fault::Fault;
use dealer_process::{Clock, Connection, Event};
use dealer_protocol::clue::Message;
use serde_json::Value;

use self::wire::{Answer, Expected, Step, Translator};
pub use self::wire::{IDENTIFIER, objection};
use super::{Channel, Codec};
use crate::players::{Launcher, PlayerError};

/// No valid answer is this long, even with padding.
const MAX_ANSWER_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct SpeedClue {
    translator: Translator,
    /// The latest message to the entry, and as much of its answer as has come.
    sent: Vec<u8>,
    received: Vec<u8>,
}

impl Codec for SpeedClue {
    /// The entry's time for all of the messages is charged to the clock.
    fn exchange(
        &mut self,
        Channel { process, launcher, clock }: Channel,
        lines: &[u8],
        id: Option<u32>,
        reply: &mut String,
    ) -> Result<(), PlayerError> {
        let mut answer = Value::Null;
        process.begin_turn(clock);
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let message = String::from_utf8_lossy(line).parse().unwrap_or(Message::Unknown);
            answer = match self.translator.step(&message)? {
                Step::Skip => Value::Null,
                Step::Reply(reply) => reply,
                Step::Send(text, expected) => {
                    self.send(process, launcher, &text);
                    let cards = self.await_answer(process, launcher, expected, clock)?;
                    self.translator.reply(expected, &cards)
                }
            };
        }
        process.end_turn(clock);
        answer["id"] = id.into();
        *reply = answer.to_string();
        Ok(())
    }

    fn last_exchange(&self) -> Option<(&[u8], &[u8])> {
        Some((&self.sent, &self.received))
    }

    fn is_verbatim(&self) -> bool {
        false
    }

    fn uses_stdio(&self) -> bool {
        false
    }

    fn say_goodbye(&mut self, process: &mut Connection, launcher: &Launcher) {
        process.begin_turn(&mut Clock::start(None));
        self.send(process, launcher, "done");
    }
}

impl SpeedClue {
    fn send(&mut self, process: &mut Connection, launcher: &Launcher, text: &str) {
        (self.sent, self.received) = (text.into(), Vec::new());
        if !text.is_empty() {
            launcher.traffic('>', &self.sent);
            process.send_on_socket(&self.sent);
        }
    }

    fn await_answer(
        &mut self,
        process: &mut Connection,
        launcher: &Launcher,
        expected: Expected,
        clock: &mut Clock,
    ) -> Result<Vec<usize>, PlayerError> {
        loop {
            let event = process.wait_on_socket(&mut self.received, clock)?;
            // Its stdout carries no answers, and many entries print there.
            let printed = std::mem::take(&mut process.output);
            launcher.log.write(printed.rest());
            let answer = expected.read(&self.received);
            let outcome = match (answer, event) {
                (Answer::Whole(cards), _) => Ok(cards),
                (Answer::Unfinished, Event::Closed) => {
                    Err(faults::gone(launcher.exit_fault(process, printed.rest()), expected))
                }
                (Answer::Unfinished, Event::Expired) => {
                    let fault = faults::late(process, clock, expected, &self.received);
                    Err(launcher.late(process, clock, fault))
                }
                (Answer::Unfinished, _) if self.received.len() <= MAX_ANSWER_BYTES => continue,
                _ => Err(Fault::malformed("not Speed Clue", "this is not the answer that was due")
                    .with_fix(expected.advice())
                    .into()),
            };
            launcher.traffic('<', &self.received);
            return outcome;
        }
    }
}
