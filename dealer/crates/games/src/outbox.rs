//! The notices that the rules have written, until they are handed to the seats.

use std::{any::Any, ops::Range};

use dealer_common::json::write_line;
use serde::Serialize;

/// A message that needs no reply.
pub enum Notice<'a> {
    /// JSON, with its line end.
    Line(&'a [u8]),
    /// The protocol's own type, for a seat that [takes values](crate::Seat::takes_values).
    Value(&'a mut dyn Any),
}

enum Kept {
    /// Where it lies in [`Outbox::bytes`].
    Line(Range<usize>),
    Value(Box<dyn Any + Send>),
}

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    /// Each notice with its seat.
    notices: Vec<(usize, Kept)>,
    /// By seat.
    pub(crate) takes_values: Vec<bool>,
    is_muted: bool,
}

impl Outbox {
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
        let start = self.bytes.len();
        seats.into_iter().for_each(|seat| self.add_line(seat, start, &write));
    }

    /// As [`Self::send`], but a seat that takes values gets the notice without its being encoded.
    pub(crate) fn send_value<Message: Serialize + Any + Send>(
        &mut self,
        seats: impl IntoIterator<Item = usize>,
        make: impl Fn() -> Message,
    ) {
        let start = self.bytes.len();
        for seat in seats {
            if !self.is_muted && self.takes_values.get(seat) == Some(&true) {
                self.notices.push((seat, Kept::Value(Box::new(make()))));
            } else {
                self.add_line(seat, start, &|line| write_line(line, &make()));
            }
        }
    }

    /// The line begins at `start`, and is written unless it is there already.
    fn add_line(&mut self, seat: usize, start: usize, write: &dyn Fn(&mut Vec<u8>)) {
        if self.is_muted {
            return;
        }
        if self.bytes.len() == start {
            // Room for the start of a usual game.
            self.bytes.reserve(1024);
            write(&mut self.bytes);
        }
        self.notices.push((seat, Kept::Line(start..self.bytes.len())));
    }

    /// Calls `deliver` with each notice and its seat, in order, and forgets them.
    pub fn drain(&mut self, mut deliver: impl FnMut(usize, Notice)) {
        for (seat, notice) in self.notices.drain(..) {
            match notice {
                Kept::Line(range) => deliver(seat, Notice::Line(&self.bytes[range])),
                Kept::Value(mut value) => deliver(seat, Notice::Value(&mut *value)),
            }
        }
        self.bytes.clear();
    }
}
