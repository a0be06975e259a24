//! Nothing can be confined on Windows, so no `Sandbox` exists.

use std::path::{Path, PathBuf};

use dealer_common::Monitor;

use super::Services;
use crate::protection::{Protection, Unavailable};

pub enum Sandbox {}

impl Sandbox {
    pub(crate) fn open(
        _services: &Services,
        _monitor: &Monitor,
        _workdir: &Path,
        _memory: u64,
        _allow_read: &[PathBuf],
        _secrets: &[&Path],
    ) -> Result<Self, Unavailable> {
        Err(Unavailable::Windows)
    }

    pub fn survey(&self) -> Vec<Protection> {
        match *self {}
    }

    pub fn protections(&self) -> Vec<String> {
        match *self {}
    }
}
