//! Tells replies from other output ("chatter"), and checks their ids.

use dealer_games::fault::Fault;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::players::diagnostics;

/// The most bytes in a line, in the chatter for one request, or in a one-shot player's output.
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub fn is_reply(line: &[u8]) -> bool {
    memchr::memmem::find(line, br#""id""#).is_some()
}

/// Checks that `reply` is an object with the id `expected`. Its other fields are read by the rules.
pub fn check_reply(reply: &[u8], expected: u32) -> Result<&str, Fault> {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(borrow)]
        id: Option<&'a RawValue>,
    }

    let text = str::from_utf8(reply).map_err(|_| diagnostics::not_utf8())?;
    if starts_with_id(text, expected) {
        return Ok(text);
    }
    let whole: &RawValue =
        serde_json::from_str(text).map_err(|error| Fault::not_json(reply, &error))?;
    if !whole.get().starts_with('{') {
        return Err(diagnostics::not_an_object(text));
    }
    let id = serde_json::from_str::<Head>(text).ok().and_then(|head| head.id).map(RawValue::get);
    // Some JSON libraries turn every number into 2.0.
    match id.and_then(|id| id.parse::<f64>().ok()) {
        Some(number) if number == f64::from(expected) => Ok(text),
        _ => Err(diagnostics::wrong_id(id, expected)),
    }
}

/// Nearly every reply starts with its id. Checking for that first saves parsing the reply twice.
fn starts_with_id(text: &str, id: u32) -> bool {
    text.strip_prefix(r#"{"id":"#)
        .and_then(|rest| rest.trim_ascii_start().strip_prefix(itoa::Buffer::new().format(id)))
        .is_some_and(|rest| rest.starts_with([',', '}']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_right_id_passes() {
        for right in [r#"{"id":12}"#, r#"{"id": 12, "a": 1}"#, r#"{"a":{"id":1},"id":12.0}"#] {
            assert!(check_reply(right.as_bytes(), 12).is_ok(), "{right}");
        }
        for wrong in [r#"{"id":123}"#, r#"{"id":"12"}"#, r#"{"a":{"id":12}}"#, r#"[12,"id"]"#] {
            assert!(check_reply(wrong.as_bytes(), 12).is_err(), "{wrong}");
        }
    }
}
