//! A bot that is started anew for each request.

use std::sync::Arc;

use dealer_common::{Error, text::duration};
use dealer_games::{
    fault::{Fault, Kind},
    messages::{HELLO_ID, next_id},
};
use dealer_process::{Clock, Connection, Ending, Event, trim};
use serde_json::Value;

use super::{Launcher, Player, PlayerError, Preferences, Request, diagnostics, replies::FLOOD};

pub struct OneShot {
    launcher: Arc<Launcher>,
    id: u32,
    /// The latest run, kept for its stderr.
    process: Option<Connection>,
    document: Vec<u8>,
    output: Vec<u8>,
    reply: String,
}

impl OneShot {
    pub fn new(launcher: Arc<Launcher>) -> Self {
        let (document, output, reply) = Default::default();
        Self { launcher, id: HELLO_ID, process: None, document, output, reply }
    }

    /// Runs the program on one document, and gives what it prints.
    pub fn run(&mut self, document: Vec<u8>, clock: &mut Clock) -> Result<Value, PlayerError> {
        self.document = document;
        self.output.clear();

        let process = self.process.insert(self.launcher.spawn()?);
        // The bot is not charged for the spawn, only for its own start-up after that.
        clock.skip();
        process.begin_turn(clock);
        self.launcher.traffic('>', &self.document);
        let mut unsent = &self.document[..];
        process.write(&mut unsent);
        let event = loop {
            if unsent.is_empty() {
                process.close_input();
            }
            let event = process.wait(&mut unsent, clock)?;
            if event != Event::Progress || process.output.rest().len() > FLOOD {
                break event;
            }
        };
        trim(process.output.rest()).clone_into(&mut self.output);
        self.launcher.traffic('<', &self.output);
        let ending = match event {
            Event::Progress => return Err(diagnostics::flood("of output").into()),
            Event::Expired => None,
            Event::Closed => process.await_ending(clock)?,
        };
        process.end_turn(clock);
        match ending {
            Some(Ending::Exited(0)) => {}
            Some(_) => return Err(self.launcher.exit_fault(process, &self.output)),
            None => {
                let limit = duration(clock.limit().unwrap_or_default());
                let detail = format!("it did not exit within {limit}, start-up included");
                let fix = "read to the end of input, print one JSON value, and exit";
                let fault = Fault::new(Kind::Timeout, "silent", detail).with_fix(fix);
                return Err(self.launcher.late(process, clock, fault));
            }
        }
        let text = str::from_utf8(&self.output).map_err(|_| diagnostics::not_utf8())?;
        text.parse::<Value>().map_err(|error| {
            Fault::malformed("not JSON", format!("the output is not one JSON value: {error}"))
                .with_fix("print the answer as JSON and nothing else; debug text belongs on stderr")
                .into()
        })
    }

    fn check_id(&self, output: Value) -> Result<Value, Fault> {
        match output.get("id") {
            _ if !output.is_object() => Err(diagnostics::not_an_object(&output.to_string())),
            Some(id) if id.as_f64() != Some(self.id.into()) => {
                Err(diagnostics::wrong_id(Some(&id.to_string()), self.id))
            }
            _ => Ok(output),
        }
    }
}

impl Player for OneShot {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        // Restart the ids, so that they do not reveal how many games this worker has played.
        self.id = HELLO_ID;
        Ok(Preferences {
            full_state: self.launcher.game.dialect().is_none(),
            ..Preferences::default()
        })
    }

    fn tell(&mut self, _notice: &[u8]) {}

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        self.id = next_id(self.id);
        let mut document = Vec::new();
        request(self.id, &mut document);
        let game = self.launcher.game.clone();
        let dialect = game.dialect();
        if let Some(dialect) = dialect {
            let request = String::from_utf8_lossy(&document)
                .parse::<Value>()
                .map_err(|error| Error::Game(format!("a bad request: {error}")))?;
            document = dialect.document(request).to_string().into_bytes();
        }
        let output = self.run(document, clock)?;
        let reply = match dialect {
            Some(dialect) => dialect.reply(output)?,
            None => self.check_id(output)?,
        };
        self.reply = reply.to_string();
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.id
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        let fault = diagnostics::with_exchange(fault, &self.document, &self.output);
        self.launcher.dismiss(self.process.take(), fault)
    }
}
