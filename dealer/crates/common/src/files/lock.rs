//! A lock for file systems that refuse `flock`, as those of some clusters do.
//!
//! Whoever creates the file holds the lock, and shows that it is alive by rewriting a counter in it
//! at each heartbeat. No clocks are compared, since those of two nodes may differ.

use std::{
    fs::{self, File, OpenOptions},
    hash::{BuildHasher, RandomState},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::{Context, Monitor, Result, files::cannot_write};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(250);
/// A holder that misses this many heartbeats, which take ten seconds, is presumed dead.
const MAX_MISSED_HEARTBEATS: u32 = 40;

/// The lock is held until this is dropped.
pub struct LockFile {
    path: PathBuf,
    /// A random id for this holder, with which the file's text starts.
    owner: String,
    heartbeat: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl LockFile {
    /// Takes the lock, or returns `None` if a living process holds it. Taking over from a dead one
    /// takes ten seconds.
    pub fn try_take(path: &Path, monitor: &Monitor) -> Result<Option<Self>> {
        Self::take_unless_beating(path, monitor, MAX_MISSED_HEARTBEATS)
    }

    fn take_unless_beating(
        path: &Path,
        monitor: &Monitor,
        max_missed: u32,
    ) -> Result<Option<Self>> {
        let (mut seen, mut missed) = (None, 0);
        loop {
            if create(path).with_context(|| cannot_write(path))? {
                return Self::hold(path).map(Some).with_context(|| cannot_write(path));
            }
            let Ok(text) = fs::read(path) else {
                // It was released just now, or it cannot be read: the caller may try again.
                return Ok(None);
            };
            if *seen.get_or_insert_with(|| text.clone()) != text {
                return Ok(None);
            }
            if missed == max_missed {
                return Self::take_over(path, &text).with_context(|| cannot_write(path));
            }
            monitor.check_cancelled()?;
            thread::sleep(HEARTBEAT_INTERVAL);
            missed += 1;
        }
    }

    /// Takes the lock from a dead holder. If several processes try at once, the one that creates a
    /// second file wins.
    fn take_over(path: &Path, stale: &[u8]) -> io::Result<Option<Self>> {
        let takeover_lock = path.with_added_extension("next");
        if !create(&takeover_lock)? {
            return Ok(None);
        }
        let is_still_stale = fs::read(path).is_ok_and(|text| text == stale);
        let taken = is_still_stale.then(|| Self::hold(path)).transpose();
        fs::remove_file(takeover_lock)?;
        taken
    }

    fn hold(path: &Path) -> io::Result<Self> {
        let owner = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let mut lock = Self { path: path.to_owned(), owner: owner.clone(), heartbeat: None };
        write_beat(path, &owner, 0)?;
        let (path, (stop, stopped)) = (path.to_owned(), mpsc::channel());
        let beat = move || {
            let mut beats = 0;
            while stopped.recv_timeout(HEARTBEAT_INTERVAL) == Err(RecvTimeoutError::Timeout)
                && !is_lost(&path, &owner)
            {
                beats += 1;
                // An error is ignored. If writes keep failing, another process takes the lock and
                // `is_lost` reports that.
                let _ = write_beat(&path, &owner, beats);
            }
        };
        lock.heartbeat = Some((stop, thread::Builder::new().name("lock".into()).spawn(beat)?));
        Ok(lock)
    }

    /// Whether another process has taken the lock, which can happen while this one is suspended.
    pub fn is_lost(&self) -> bool {
        is_lost(&self.path, &self.owner)
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        if let Some((stop, heartbeat)) = self.heartbeat.take() {
            drop(stop);
            let _ = heartbeat.join();
        }
        if !self.is_lost() {
            // An error is ignored, since a leftover file only delays the next holder.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Creates the file, and returns false if it already existed.
fn create(path: &Path) -> io::Result<bool> {
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        created => created.map(|_| true),
    }
}

/// The file is opened and closed for each heartbeat, since NFS need not show a change to others
/// before the file is closed.
fn write_beat(path: &Path, owner: &str, beats: u64) -> io::Result<()> {
    let line = format!("{owner} {beats:020}\n");
    OpenOptions::new().write(true).open(path)?.write_all(line.as_bytes())
}

fn is_lost(path: &Path, owner: &str) -> bool {
    match fs::read(path) {
        Ok(text) => !text.starts_with(owner.as_bytes()),
        Err(error) => error.kind() == ErrorKind::NotFound,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_living_holder_keeps_the_lock_and_a_dead_one_loses_it() {
        let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
        let path = folder.path().join("lock");
        let first = LockFile::try_take(&path, &monitor).unwrap().unwrap();
        assert!(LockFile::try_take(&path, &monitor).unwrap().is_none());
        drop(first);
        assert!(!path.exists());

        let mut suspended = LockFile::try_take(&path, &monitor).unwrap().unwrap();
        let (stop, heartbeat) = suspended.heartbeat.take().unwrap();
        drop(stop);
        heartbeat.join().unwrap();
        let next = LockFile::take_unless_beating(&path, &monitor, 1).unwrap().unwrap();
        assert!(suspended.is_lost() && !next.is_lost());
        drop(suspended);
        assert!(path.exists());
    }
}
