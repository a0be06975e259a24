//! What the master does in the same way in every card game. No game's messages appear here.
//!
//! A game fills in a [`Knowledge`]. The master then reads the other seats' habits from their choices,
//! turns facts and habits into a [`Belief`], and draws its move from a list of candidates that the
//! game describes by features. The numbers for all this are a [`Tuning`], which the `arena`
//! example fits.

mod belief;
mod habits;
mod knowledge;
mod mind;
mod subsets;
mod tuning;

pub use self::{
    belief::Belief,
    habits::tally,
    knowledge::{Knowledge, Part, Round},
    mind::{Gradient, Mind},
    tuning::{Cue, HABITS, Model, PerHabit, ROLES, Tuning},
};

/// A condition as a feature.
pub(crate) fn flag(condition: bool) -> f32 {
    f32::from(u8::from(condition))
}
