//! The notices that the rules have written, until they are handed to the seats.

use std::ops::Range;

use dealer_common::json::write_line;
use serde::Serialize;

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    /// Each notice's seat, and where its line lies in `bytes`.
    notices: Vec<(usize, Range<usize>)>,
    is_muted: bool,
}

impl Outbox {
    /// With room for the start of a usual game, so that it seldom has to grow.
    pub(crate) fn preallocated() -> Self {
        Self { bytes: Vec::with_capacity(2048), notices: Vec::with_capacity(8), is_muted: false }
    }

    /// It drops every notice unwritten.
    pub(crate) fn muted() -> Self {
        Self { is_muted: true, ..Self::default() }
    }

    /// Encodes `notice` at most once, however many seats there are.
    pub fn send(&mut self, seats: impl IntoIterator<Item = usize>, notice: &impl Serialize) {
        self.send_with(seats, |line| write_line(line, notice));
    }

    /// As [`Self::send`], for a notice that `write` appends to a buffer, with its line end.
    pub fn send_with(
        &mut self,
        seats: impl IntoIterator<Item = usize>,
        write: impl Fn(&mut Vec<u8>),
    ) {
        if self.is_muted {
            return;
        }
        let start = self.bytes.len();
        for seat in seats {
            if self.bytes.len() == start {
                write(&mut self.bytes);
            }
            self.notices.push((seat, start..self.bytes.len()));
        }
    }

    /// Calls `deliver` with each notice's seat and line, in order, and forgets them.
    pub fn drain(&mut self, mut deliver: impl FnMut(usize, &[u8])) {
        for (seat, line) in self.notices.drain(..) {
            deliver(seat, &self.bytes[line]);
        }
        self.bytes.clear();
    }
}
