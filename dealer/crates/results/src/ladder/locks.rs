//! Locks that keep the processes which share a ladder from doing the same work. The system releases
//! the locks of a process that dies.

use std::{
    fs::{self, File, TryLockError},
    path::Path,
    thread,
    time::Duration,
};

use dealer_common::{Context, Monitor, Result};

const POLL: Duration = Duration::from_millis(20);
/// Held while a round of games is planned, played and stored.
const ROUND: &str = "round";
/// Held while waiting for the round's lock, so that a process that plays without end cannot take
/// every round.
const NEXT: &str = "next";

/// The lock is held until this value is dropped.
pub struct Lock(File);

impl Lock {
    pub fn try_take(dir: &Path, name: &str) -> Result<Option<Self>> {
        let path = dir.join("locks").join(name);
        let take = || {
            fs::create_dir_all(dir.join("locks"))?;
            let file = File::create(&path)?;
            match file.try_lock() {
                Ok(()) => Ok(Some(Self(file))),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error),
            }
        };
        take().with_context(|| format!("cannot lock {}", path.display()))
    }

    pub fn take(dir: &Path, name: &str, monitor: &Monitor) -> Result<Self> {
        loop {
            if let Some(lock) = Self::try_take(dir, name)? {
                return Ok(lock);
            }
            monitor.check_cancelled()?;
            thread::sleep(POLL);
        }
    }

    pub fn take_round(dir: &Path, monitor: &Monitor) -> Result<Self> {
        let _next = Self::take(dir, NEXT, monitor)?;
        Self::take(dir, ROUND, monitor)
    }

    pub fn try_take_round(dir: &Path) -> Result<Option<Self>> {
        Self::try_take(dir, ROUND)
    }

    /// Whether another process waits to play.
    pub fn is_round_wanted(dir: &Path) -> bool {
        matches!(Self::try_take(dir, NEXT), Ok(None))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file would not be enough, since a child process that is just starting shares
        // it.
        let _ = self.0.unlock();
    }
}
