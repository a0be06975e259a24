//! Confines untrusted programs. All that is specific to a system is behind `host`.

// Not `cfg_select!`, since rustfmt does not follow modules into a macro.
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unsupported.rs"
)]
mod host;

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
};

use dealer_common::Monitor;
pub use host::{Confinement, Prepared};

use super::services::Services;
use crate::{
    program::Program,
    protection::{self, Protection, Unavailable},
};

pub struct Sandbox(host::Sandbox);

impl Sandbox {
    pub(crate) fn open(
        services: &Services,
        monitor: &Monitor,
        workdir: &Path,
        memory: u64,
        allow_read: &[PathBuf],
        secrets: &[&Path],
        may_switch_users: bool,
    ) -> Result<Self, Unavailable> {
        host::Sandbox::open(
            services,
            monitor,
            workdir,
            memory,
            allow_read,
            secrets,
            may_switch_users,
        )
        .map(Self)
    }

    /// Every protection, whether or not it holds.
    pub fn survey(&self) -> Vec<Protection> {
        self.0.survey()
    }

    /// Whether a program can be let read files outside its own folder, whatever their permissions.
    pub(crate) fn grants_reading(&self) -> bool {
        self.0.grants_reading()
    }

    /// What holds on this host, for `run.json`.
    pub fn protections(&self) -> Vec<String> {
        let holding = self.survey().into_iter().filter(|protection| protection.holds);
        holding.map(|Protection { name, detail, .. }| format!("{name}: {detail}")).collect()
    }

    /// Sets up `command` to start confined. This clears its environment, so set variables
    /// afterwards. An error is the host's fault, not the program's.
    pub(crate) fn prepare(
        &self,
        services: &Services,
        workdir: &Path,
        program: &Program,
        command: &mut Command,
    ) -> io::Result<Prepared> {
        self.0.prepare(services, workdir, program, command).map_err(protection::set_up_failed)
    }
}
