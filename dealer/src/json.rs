//! What serde_json leaves to its caller.

use serde::Serialize;

/// Adds `value` to `line` as compact JSON with a line end.
pub fn write_line(line: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *line, value).expect("our own types have only text keys");
    line.push(b'\n');
}

/// An error's message without its line and column, which count from the start of one value.
pub fn complaint(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why).to_owned()
}
