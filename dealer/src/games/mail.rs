//! How the rules address seats.

use serde::Serialize;

use crate::json::write_line;

/// Receives notices, each one line with its line end.
pub trait Inboxes {
    fn deliver(&mut self, seat: usize, line: &[u8]);
}

impl<F: FnMut(usize, &[u8])> Inboxes for F {
    fn deliver(&mut self, seat: usize, line: &[u8]) {
        self(seat, line);
    }
}

pub struct Mail<'a> {
    scratch: &'a mut Vec<u8>,
    inboxes: &'a mut dyn Inboxes,
}

impl<'a> Mail<'a> {
    pub fn new(scratch: &'a mut Vec<u8>, inboxes: &'a mut dyn Inboxes) -> Self {
        Self { scratch, inboxes }
    }

    /// Encodes `notice` at most once, however many seats there are.
    pub fn send(&mut self, seats: impl IntoIterator<Item = usize>, notice: &impl Serialize) {
        self.send_with(seats, |line| write_line(line, notice));
    }

    /// As [`Self::send`], for a notice that `write` adds to an empty line.
    pub fn send_with(
        &mut self,
        seats: impl IntoIterator<Item = usize>,
        write: impl Fn(&mut Vec<u8>),
    ) {
        self.scratch.clear();
        for seat in seats {
            if self.scratch.is_empty() {
                write(self.scratch);
            }
            self.inboxes.deliver(seat, self.scratch);
        }
    }
}
