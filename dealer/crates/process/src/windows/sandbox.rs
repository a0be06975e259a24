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
        _may_switch_users: bool,
    ) -> Result<Self, Unavailable> {
        Err(Unavailable::Windows)
    }

    pub(crate) fn grants_reading(&self) -> bool {
        match *self {}
    }

    pub fn survey(&self) -> Vec<Protection> {
        match *self {}
    }

    pub fn protections(&self) -> Vec<String> {
        match *self {}
    }
}
