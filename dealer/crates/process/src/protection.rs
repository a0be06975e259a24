//! What a host's sandbox can do, or why it has none.

use std::{io, path::PathBuf};

use serde::Serialize;

/// One protection of the sandbox, and whether it holds on this host.
#[derive(Clone, Debug, Serialize)]
pub struct Protection {
    pub name: &'static str,
    pub holds: bool,
    /// How it is enforced, or why it does not hold.
    pub detail: String,
}

/// Why this host cannot confine bots.
#[derive(Debug, thiserror::Error)]
pub enum Unavailable {
    #[error("the sandbox needs Linux on x86-64 or AArch64")]
    OtherSystem,
    #[error("there is no sandbox on Windows (it needs Linux, or WSL 2)")]
    Windows,
    #[error(
        "Landlock is missing or switched off (it needs Linux 5.13, `landlock` among the security \
         modules, and a container that lets it through)"
    )]
    NoLandlock,
    #[error("/proc is not mounted")]
    NoProc,
    #[error("seccomp could not be tried, or does not work: {0}")]
    NoSeccomp(io::Error),
    #[error("{0} is not a number")]
    BadVariable(&'static str),
    #[error("cannot make a folder in {}: {cause}", parent.display())]
    NoScratch { parent: PathBuf, cause: io::Error },
}

impl Unavailable {
    /// Whether the host is only short of something, and could otherwise confine bots.
    pub fn is_shortage(&self) -> bool {
        match self {
            Self::NoSeccomp(cause) => crate::is_host_trouble(cause),
            other => matches!(other, Self::NoScratch { .. }),
        }
    }
}

/// Wraps a failure to confine a program, so that it is blamed on the host and not on the program.
pub fn set_up_failed(error: io::Error) -> io::Error {
    io::Error::other(SetUpFailed(error))
}

#[derive(Debug, thiserror::Error)]
#[error("cannot set up the sandbox: {0}")]
struct SetUpFailed(io::Error);

/// Whether a program could not be confined for want of a permission, which fewer jobs do not mend.
pub fn is_refusal(error: &io::Error) -> bool {
    let failure = error.get_ref().and_then(|inner| inner.downcast_ref::<SetUpFailed>());
    failure.is_some_and(|failure| failure.0.kind() == io::ErrorKind::PermissionDenied)
}
