//! Small helpers around serde_json.

use serde::Serialize;

/// The `format` of every JSON document that a command prints.
pub const FORMAT: u32 = 1;

/// Adds `value` to `line` as compact JSON with a line end.
pub fn write_line(line: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *line, value).expect("our own types have only text keys");
    line.push(b'\n');
}

/// Rounds a figure for a JSON document.
pub fn rounded(number: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (number * 1e6).round() / 1e6 + 0.0
}
