//! Cuts a bot's output into lines.

use std::ops::Range;

use dealer_common::files::without_bom;

/// Output that has been read but not yet used.
#[derive(Default)]
pub struct Lines {
    bytes: Vec<u8>,
    start: usize,
    /// The bytes from `start` up to this offset have been searched, and hold no line end.
    scanned: usize,
}

impl Lines {
    /// Returns the buffer to append to, with spare capacity. This invalidates the ranges that were
    /// returned earlier.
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

    /// Returns the bytes after the last line that was returned.
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

/// Strips a byte-order mark and surrounding white space.
pub fn trim(text: &[u8]) -> &[u8] {
    without_bom(text).trim_ascii()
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
}
