//! What every part of the dealer shares: errors, events, wording and files.
//!
//! This library is internal to `dealer`, and changes without notice.

pub mod csv;
mod error;
pub mod files;
pub mod json;
mod monitor;
pub mod parallel;
pub mod shape;
pub mod shell;
pub mod text;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Context, Error, Result};
pub use monitor::{Event, Monitor};

/// The most bytes that are kept of one entrant's log.
pub const LOG_LIMIT: usize = 256 * 1024;

/// Locks even after another thread has panicked, so that bots are still cleaned up.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
