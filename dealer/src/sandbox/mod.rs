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
mod quota;

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
pub use host::{Confinement, Prepared};
pub use quota::{Breach, Quota};
use serde::{Deserialize, Serialize};

use crate::{error::usage, os::Program};

pub const DEFAULT_MEMORY: u64 = 1 << 30;

/// What the user chose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// In bytes, for a bot with all its processes.
    pub memory: u64,
    pub allow_read: Vec<PathBuf>,
}

/// One thing that the sandbox does, as it stands on this host.
#[derive(Clone, Debug, Serialize)]
pub struct Protection {
    pub name: &'static str,
    pub holds: bool,
    /// By what means, or why not.
    pub detail: String,
}

pub struct Sandbox(host::Sandbox);

impl Sandbox {
    /// `secrets` stay unreadable even where they lie inside something that bots may read, except
    /// to the bot whose own folder or file is among them. They need not exist yet.
    pub fn new(settings: &Settings, secrets: &[&Path]) -> Result<Self> {
        Self::open(settings, secrets).map_err(|why| {
            usage!("this host cannot confine bots: {why}; pass --no-sandbox to run them unconfined")
        })
    }

    /// As [`Self::new`], with only the reason for a failure.
    pub fn open(settings: &Settings, secrets: &[&Path]) -> Result<Self, String> {
        host::Sandbox::open(settings, secrets).map(Self)
    }

    /// Every protection, whether or not it holds.
    pub fn survey(&self) -> Vec<Protection> {
        self.0.survey()
    }

    /// What holds on this host, for `run.json`.
    pub fn protections(&self) -> Vec<String> {
        let holding = self.survey().into_iter().filter(|protection| protection.holds);
        holding.map(|Protection { name, detail, .. }| format!("{name}: {detail}")).collect()
    }

    /// Makes `command`, which has no variables yet, start confined. A failure is the host's.
    pub(crate) fn prepare(&self, program: &Program, command: &mut Command) -> io::Result<Prepared> {
        self.0.prepare(program, command).map_err(set_up_failed)
    }
}

fn set_up_failed(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot set up the sandbox: {error}"))
}
