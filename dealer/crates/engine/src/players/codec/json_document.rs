//! The dealer's own protocol for a one-shot bot: it reads one request to the end of its input, prints
//! one reply, and exits.

use dealer_common::text::duration;
use dealer_games::fault::{Fault, Kind};
use dealer_process::{Ending, Event, trim};
use serde_json::Value;

use super::{Channel, Codec, replies::MAX_OUTPUT_BYTES};
use crate::players::{PlayerError, diagnostics};

#[derive(Default)]
pub struct JsonDocument {
    document: Vec<u8>,
    output: Vec<u8>,
}

impl JsonDocument {
    /// Sends `document`, waits for the process to exit, and returns the JSON value that it printed.
    pub fn run(
        &mut self,
        Channel { process, launcher, clock }: Channel,
        document: Vec<u8>,
    ) -> Result<Value, PlayerError> {
        self.document = document;
        self.output.clear();
        process.begin_turn(clock);
        launcher.traffic('>', &self.document);
        let mut unsent = &self.document[..];
        process.write(&mut unsent);
        let event = loop {
            if unsent.is_empty() {
                process.close_input();
            }
            let event = process.wait(&mut unsent, clock)?;
            if event != Event::Progress || process.output.rest().len() > MAX_OUTPUT_BYTES {
                break event;
            }
        };
        trim(process.output.rest()).clone_into(&mut self.output);
        launcher.traffic('<', &self.output);
        let ending = match event {
            Event::Progress => return Err(diagnostics::flood("of output").into()),
            Event::Expired => None,
            Event::Closed => process.await_ending(clock)?,
        };
        process.end_turn(clock);
        match ending {
            Some(Ending::Exited(0)) => {}
            Some(_) => return Err(launcher.exit_fault(process, &self.output)),
            None => {
                let limit = duration(clock.limit().unwrap_or_default());
                let detail = format!("it did not exit within {limit}, start-up included");
                let fix = "read to the end of input, print one JSON value, and exit";
                let fault = Fault::new(Kind::Timeout, "silent", detail).with_fix(fix);
                return Err(launcher.late(process, clock, fault));
            }
        }
        let text = str::from_utf8(&self.output).map_err(|_| diagnostics::not_utf8())?;
        text.parse::<Value>().map_err(|error| {
            let is_object = text.starts_with('{');
            Fault::not_finite(&self.output)
                .filter(|_| is_object)
                .unwrap_or_else(|| {
                    Fault::malformed(
                        "not JSON",
                        format!("the output is not one JSON value: {error}"),
                    )
                    .with_fix(
                        "print the answer as JSON and nothing else; debug text belongs on stderr",
                    )
                })
                .into()
        })
    }
}

impl Codec for JsonDocument {
    fn exchange(
        &mut self,
        channel: Channel,
        lines: &[u8],
        id: Option<u32>,
        reply: &mut String,
    ) -> Result<(), PlayerError> {
        let output = self.run(channel, lines.to_vec())?;
        check_id(&output, id.unwrap_or_default())?;
        *reply = output.to_string();
        Ok(())
    }

    fn last_exchange(&self) -> Option<(&[u8], &[u8])> {
        Some((&self.document, &self.output))
    }
}

/// The id may be left out, since a process that gets only one request cannot mix up its replies.
fn check_id(output: &Value, expected: u32) -> Result<(), Fault> {
    match output.get("id") {
        _ if !output.is_object() => Err(diagnostics::not_an_object(&output.to_string())),
        Some(id) if id.as_f64() != Some(expected.into()) => {
            Err(diagnostics::wrong_id(Some(&id.to_string()), expected))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_id_may_be_left_out_but_not_be_wrong() {
        for right in [json!({}), json!({"id": 2}), json!({"id": 2.0})] {
            assert_eq!(check_id(&right, 2), Ok(()));
        }
        assert_eq!(check_id(&json!({"id": 3}), 2).unwrap_err().cause, "wrong id");
        assert_eq!(check_id(&json!([2]), 2).unwrap_err().cause, "not an object");
    }
}
