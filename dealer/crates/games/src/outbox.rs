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

/// A message of any game's own type.
trait AnyMessage: Any + Send {
    fn boxed_clone(&self) -> Box<dyn AnyMessage>;
}

impl<Message: Any + Send + Clone> AnyMessage for Message {
    fn boxed_clone(&self) -> Box<dyn AnyMessage> {
        Box::new(self.clone())
    }
}

enum Pending {
    /// The position of the line in [`Outbox::bytes`].
    Line(Range<usize>),
    Value(Box<dyn AnyMessage>),
}

impl Clone for Pending {
    fn clone(&self) -> Self {
        match self {
            Self::Line(range) => Self::Line(range.clone()),
            Self::Value(value) => Self::Value((**value).boxed_clone()),
        }
    }
}

#[derive(Clone, Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    /// Each notice with its seat.
    notices: Vec<(usize, Pending)>,
    /// Whether each seat takes values.
    pub(crate) takes_values: Vec<bool>,
    is_muted: bool,
}

impl Outbox {
    /// Makes an outbox that drops every notice without encoding it.
    pub(crate) fn muted() -> Self {
        Self { is_muted: true, ..Self::default() }
    }

    /// Encodes `notice` at most once, however many seats there are.
    pub fn send(&mut self, seats: impl IntoIterator<Item = usize>, notice: &impl Serialize) {
        self.send_with(seats, |line| write_line(line, notice));
    }

    /// Works like [`Self::send`] for a notice that `write` appends to a buffer, with its line end.
    pub fn send_with(
        &mut self,
        seats: impl IntoIterator<Item = usize>,
        write: impl Fn(&mut Vec<u8>),
    ) {
        let start = self.bytes.len();
        seats.into_iter().for_each(|seat| self.add_line(seat, start, &write));
    }

    /// Works like [`Self::send`], except that a seat that takes values gets the notice unencoded.
    pub(crate) fn send_value<Message: Serialize + Any + Send + Clone>(
        &mut self,
        seats: impl IntoIterator<Item = usize>,
        make: impl Fn() -> Message,
    ) {
        let start = self.bytes.len();
        for seat in seats {
            if self.sends_values_to(seat) {
                self.notices.push((seat, Pending::Value(Box::new(make()))));
            } else {
                self.add_line(seat, start, &|line| write_line(line, &make()));
            }
        }
    }

    pub(crate) fn sends_values_to(&self, seat: usize) -> bool {
        !self.is_muted && self.takes_values.get(seat) == Some(&true)
    }

    /// Adds the line that begins at `start` for `seat`. The line is written only for its first
    /// seat.
    fn add_line(&mut self, seat: usize, start: usize, write: &dyn Fn(&mut Vec<u8>)) {
        if self.is_muted {
            return;
        }
        if self.bytes.len() == start {
            // This is enough room for the first messages of a typical game.
            self.bytes.reserve(1024);
            write(&mut self.bytes);
        }
        self.notices.push((seat, Pending::Line(start..self.bytes.len())));
    }

    /// Calls `deliver` with each notice and its seat, in order, and forgets them.
    pub fn drain(&mut self, mut deliver: impl FnMut(usize, Notice)) {
        for (seat, notice) in self.notices.drain(..) {
            match notice {
                Pending::Line(range) => deliver(seat, Notice::Line(&self.bytes[range])),
                Pending::Value(mut value) => deliver(seat, Notice::Value(&mut *value)),
            }
        }
        self.bytes.clear();
    }
}
