//! The services that all of one runtime's children share.

use std::{
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::poller::Poller;

pub struct Services {
    pub poller: Poller,
}

/// An empty folder, removed when this is dropped.
pub struct Scratch(TempDir);

impl Services {
    pub fn new(_reaper: super::reaper::Reaper) -> Self {
        Self { poller: Poller::default() }
    }

    pub fn scratch(&self) -> io::Result<Scratch> {
        TempDir::with_prefix("dealer-").map(Scratch)
    }

    /// There are no strays, since no process can leave its job.
    pub fn end_strays(&self) {}
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
