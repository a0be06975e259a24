//! The threads, helper process and folder that serve all of one runtime's children.

use std::{env, io, path::PathBuf, sync::Mutex};

use dealer_common::lock;

use super::{
    background::Background,
    reaper::Reaper,
    scratch::{Scratch, private_folder, remove_tree},
    strays,
};
use crate::poller::Poller;

/// Each part starts when it is first needed.
pub struct Services {
    pub background: Background,
    pub poller: Poller,
    pub(super) reaper: Reaper,
    scratch_root: Mutex<Option<PathBuf>>,
}

impl Services {
    pub fn new(reaper: Reaper) -> Self {
        let (background, poller, scratch_root) = Default::default();
        Self { background, poller, reaper, scratch_root }
    }

    pub fn scratch(&self) -> io::Result<Scratch> {
        Scratch::inside(&self.scratch_root()?)
    }

    /// The folder that holds all of this runtime's scratch folders.
    pub(super) fn scratch_root(&self) -> io::Result<PathBuf> {
        let mut root = lock(&self.scratch_root);
        if let Some(root) = &*root {
            return Ok(root.clone());
        }
        self.reaper.start()?;
        let made = private_folder("dealer-scratch-", &env::temp_dir().canonicalize()?)?;
        self.reaper.remove_at_the_end(&made);
        Ok(root.insert(made).clone())
    }

    pub fn end_strays(&self) {
        strays::end_all();
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        self.end_strays();
        if let Some(root) = lock(&self.scratch_root).take() {
            remove_tree(&root);
        }
    }
}
