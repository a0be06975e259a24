//! The dealer's own protocol for a resident bot: one JSON object on each line of stdin and stdout.

use dealer_games::messages::HELLO_ID;
use dealer_process::Event;

use super::{
    Channel, Codec,
    replies::{MAX_OUTPUT_BYTES, check_reply, is_reply},
};
use crate::players::{
    PlayerError,
    diagnostics::{self, Silence},
};

pub struct JsonLines;

impl Codec for JsonLines {
    fn exchange(
        &mut self,
        Channel { process, launcher, clock }: Channel,
        lines: &[u8],
        id: Option<u32>,
        reply: &mut String,
    ) -> Result<(), PlayerError> {
        launcher.traffic('>', lines);
        let mut unsent = lines;
        process.begin_turn(clock);
        process.write(&mut unsent);
        let (mut chatter_bytes, mut chatter) = (0, Vec::new());
        let mut awaited = id;
        loop {
            while (awaited.is_some() || !unsent.is_empty())
                && let Some(range) = process.output.next_line()
            {
                let length = range.len();
                let line = process.output.get(range);
                launcher.traffic('<', line);
                if length > MAX_OUTPUT_BYTES {
                    return Err(diagnostics::flood("on one line").replied(line).into());
                }
                if is_reply(line) {
                    let checked = match awaited.take() {
                        Some(expected) => check_reply(line, expected),
                        None => Err(diagnostics::unasked_reply()),
                    };
                    reply.push_str(checked.map_err(|fault| fault.replied(line))?);
                    continue;
                }
                chatter_bytes += length + 1;
                if chatter_bytes > MAX_OUTPUT_BYTES {
                    return Err(diagnostics::flood("of chatter for one request")
                        .replied(line)
                        .into());
                }
                if line.is_empty() {
                    continue;
                }
                process.log(line);
                // Until `hello` is answered, this may be a one-shot player printing its answer,
                // which deserves no warning.
                if id != Some(HELLO_ID) || diagnostics::may_be_meant_as_reply(line) {
                    launcher.warn_of_chatter(line);
                }
                if diagnostics::may_be_meant_as_reply(line)
                    || !diagnostics::may_be_meant_as_reply(&chatter)
                {
                    line.clone_into(&mut chatter);
                }
            }
            if awaited.is_none() && unsent.is_empty() {
                if !chatter.is_empty() {
                    launcher.warn_of_chatter(&chatter);
                }
                // If only notices were sent, the bot still has to read them, so its turn goes on.
                if id.is_some() {
                    process.end_turn(clock);
                }
                return Ok(());
            }
            if process.output.rest().len() > MAX_OUTPUT_BYTES {
                return Err(diagnostics::flood("on one line")
                    .replied(process.output.rest())
                    .into());
            }
            match process.wait(&mut unsent, clock)? {
                Event::Progress => {}
                Event::Closed => return Err(launcher.exit_fault(process, &chatter)),
                Event::Expired => {
                    let silence = Silence {
                        limit: clock.limit().unwrap_or_default(),
                        blocked: !unsent.is_empty(),
                        computing: process.is_computing(),
                        unfinished: process.output.rest(),
                        chatter: &chatter,
                    };
                    return Err(launcher.late(process, clock, diagnostics::timeout(silence)));
                }
            }
        }
    }
}
