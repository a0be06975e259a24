//! The inside of the `dealer` command. **This library is internal** and changes without notice;
//! bots are written against `dealer-sdk` and `dealer-protocol`.
//!
//! Data flows one way: [`schedule`] → [`table`] → [`journal`] → [`stats`] → [`report`].

use std::sync::{Mutex, MutexGuard, PoisonError};

pub mod bots;
pub mod check;
pub mod cli;
pub mod coach;
pub mod console;
pub mod contest;
pub mod error;
pub mod fault;
pub mod files;
pub mod games;
pub mod intake;
pub mod journal;
pub mod json;
pub mod options;
pub mod os;
pub mod parallel;
pub mod players;
pub mod reassembly;
pub mod replay;
pub mod report;
pub mod run;
pub mod sandbox;
pub mod schedule;
pub mod sdk_copy;
pub mod seed;
pub mod starters;
pub mod state;
pub mod stats;
pub mod table;
pub mod text;
pub mod tournament;

/// Locks even after another thread has panicked, so that bots are still cleaned up.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
