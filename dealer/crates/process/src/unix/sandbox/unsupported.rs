//! Systems on which nothing can be confined. No value of these types exists.

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
};

use dealer_common::Monitor;

use super::protection::{Protection, Unavailable};
use crate::{
    program::Program,
    quota::Breach,
    unix::{group::Group, services::Services},
};

pub enum Sandbox {}
pub enum Prepared {}
pub enum Confinement {}

impl Sandbox {
    pub fn open(
        _services: &Services,
        _monitor: &Monitor,
        _workdir: &Path,
        _memory: u64,
        _allow_read: &[PathBuf],
        _secrets: &[&Path],
        _may_switch_users: bool,
    ) -> Result<Self, Unavailable> {
        Err(Unavailable::OtherSystem)
    }

    pub fn grants_reading(&self) -> bool {
        match *self {}
    }

    pub fn survey(&self) -> Vec<Protection> {
        match *self {}
    }

    pub fn prepare(
        &self,
        _services: &Services,
        _workdir: &Path,
        _program: &Program,
        _command: &mut Command,
    ) -> io::Result<Prepared> {
        match *self {}
    }
}

impl Prepared {
    pub fn finish(&self, _command: &mut Command) {
        match *self {}
    }

    pub fn explain(&self, _error: io::Error) -> io::Error {
        match *self {}
    }

    pub fn watch(self, _services: &Services, _group: &Group) -> io::Result<Confinement> {
        match self {}
    }
}

impl Confinement {
    pub fn breach(&self) -> Option<Breach> {
        match *self {}
    }
}
