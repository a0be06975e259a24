//! Cuts a bot's output into lines, and tells replies from chatter.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::lessons;
use crate::fault::Fault;

/// The most bytes in a line, in the chatter for one request, or in a one-shot player's output.
pub const FLOOD: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Output that has been read but not yet used.
#[derive(Default)]
pub struct Lines {
    bytes: Vec<u8>,
    start: usize,
    /// There is no line end from `start` up to here.
    scanned: usize,
}

impl Lines {
    /// The buffer to append to, with room to spare. Ranges given out earlier no longer hold.
    pub fn refill(&mut self) -> &mut Vec<u8> {
        self.bytes.drain(..self.start);
        self.scanned -= self.start;
        self.start = 0;
        self.bytes.reserve(8 * 1024);
        &mut self.bytes
    }

    /// Where the next whole line lies, without its line end.
    pub fn next_line(&mut self) -> Option<Range<usize>> {
        let Some(length) = memchr::memchr(b'\n', &self.bytes[self.scanned..]) else {
            self.scanned = self.bytes.len();
            return None;
        };
        let line = self.start..self.scanned + length;
        (self.start, self.scanned) = (line.end + 1, line.end + 1);
        Some(line)
    }

    pub fn get(&self, line: Range<usize>) -> &[u8] {
        trim(&self.bytes[line])
    }

    /// All that follows the last line given out.
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

/// Without a byte-order mark and the white space around it.
pub fn trim(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii()
}

pub fn is_reply(line: &[u8]) -> bool {
    line.starts_with(br#"{"id""#) || memchr::memmem::find(line, br#""id""#).is_some()
}

/// Checks that `reply` is an object with the id `expected`. Its other fields are read by the rules.
pub fn check_reply(reply: &[u8], expected: u32) -> Result<&str, Fault> {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(borrow)]
        id: Option<&'a RawValue>,
    }

    let text = str::from_utf8(reply).map_err(|_| lessons::not_utf8())?;
    if starts_with_id(text, expected) {
        return Ok(text);
    }
    let whole: &RawValue =
        serde_json::from_str(text).map_err(|error| Fault::not_json(reply, &error))?;
    if !whole.get().starts_with('{') {
        return Err(lessons::not_an_object(text));
    }
    let id = serde_json::from_str::<Head>(text).ok().and_then(|head| head.id).map(RawValue::get);
    // Some JSON libraries turn every number into 2.0.
    match id.and_then(|id| id.parse::<f64>().ok()) {
        Some(number) if number == f64::from(expected) => Ok(text),
        _ => Err(lessons::wrong_id(id, expected)),
    }
}

/// Nearly every reply starts with its id, and then need not be parsed twice.
fn starts_with_id(text: &str, id: u32) -> bool {
    text.strip_prefix(r#"{"id":"#)
        .and_then(|rest| rest.trim_ascii_start().strip_prefix(itoa::Buffer::new().format(id)))
        .is_some_and(|rest| rest.starts_with([',', '}']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_however_the_bytes_arrive() {
        let output = "\u{feff}one\r\n\ntwo\nthr".as_bytes();
        for step in 1..output.len() {
            let (mut lines, mut found) = (Lines::default(), Vec::new());
            for piece in output.chunks(step) {
                lines.refill().extend(piece);
                while let Some(line) = lines.next_line() {
                    found.push(String::from_utf8(lines.get(line).to_vec()).unwrap());
                }
            }
            assert_eq!(found, ["one", "", "two"]);
            assert_eq!(lines.rest(), b"thr");
        }
    }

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
