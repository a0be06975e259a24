//! What every game's view offers.

use std::{cell::RefCell, time::Duration};

/// The lines that a bot has noted since its last reply.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(RefCell<Option<String>>);

impl Notes {
    pub(crate) fn add(&self, line: impl std::fmt::Display) {
        let joined = self.take().map_or_else(|| line.to_string(), |old| format!("{old}\n{line}"));
        self.0.replace(Some(joined));
    }

    pub(crate) fn take(&self) -> Option<String> {
        self.0.take()
    }
}

pub(crate) fn duration(milliseconds: Option<u32>) -> Option<Duration> {
    milliseconds.map(|it| Duration::from_millis(it.into()))
}

pub(crate) fn partners(sides: Option<&[Vec<usize>]>, seat: usize) -> Vec<usize> {
    let own = sides.into_iter().flatten().find(|side| side.contains(&seat));
    own.into_iter().flatten().copied().filter(|&other| other != seat).collect()
}

/// The methods that sample a `State`, for a view that has `rng` and `sample`.
macro_rules! sample_state_methods {
    () => {
        /// A random [game](crate::State) that fits all that you know, in which you must answer the
        /// request that is open. `None` if no request is open, or if the notebook finds no deal.
        pub fn sample_state(&self) -> Option<super::State> {
            self.sample(&self.rng)
        }

        /// Works like [`sample_state`](Self::sample_state), with a generator of your own.
        pub fn sample_state_with(&self, rng: &$crate::Rng) -> Option<super::State> {
            self.sample(rng)
        }
    };
}

/// Accessors for a view that has the fields `start`, `round`, `time_left_ms`, `notes` and `rng`.
macro_rules! common_view_methods {
    () => {
        /// Your seat, from 0.
        pub fn seat(&self) -> usize {
            self.start.seat
        }

        /// How many seats there are.
        pub fn players(&self) -> usize {
            self.start.players
        }

        /// The latest round that you have heard of, from 1.
        pub fn round(&self) -> u32 {
            self.round
        }

        /// The last round that may be played.
        pub fn max_rounds(&self) -> u32 {
            self.start.max_rounds
        }

        /// The time allowed for each reply, if it is limited.
        pub fn timeout(&self) -> Option<std::time::Duration> {
            $crate::view::duration(self.start.timeout_ms)
        }

        /// The time on your clock for this game when you were last asked, if it has a clock.
        pub fn time_left(&self) -> Option<std::time::Duration> {
            $crate::view::duration(self.time_left_ms.or(self.start.game_time_ms))
        }

        /// What the clock gains after each reply, if there is a clock.
        pub fn increment(&self) -> Option<std::time::Duration> {
            $crate::view::duration(self.start.increment_ms)
        }

        /// The other seats of your side. Another process of your bot plays each of them.
        pub fn partners(&self) -> Vec<usize> {
            $crate::view::partners(self.start.sides.as_deref(), self.start.seat)
        }

        /// Keeps a line with your next move. Replays show it only to you.
        pub fn note(&self, line: impl std::fmt::Display) {
            self.notes.add(line);
        }

        pub(crate) fn notes(&self) -> &$crate::view::Notes {
            &self.notes
        }

        /// A random generator that gives the same choices whenever the run is repeated.
        pub fn rng(&self) -> &$crate::Rng {
            &self.rng
        }
    };
}
