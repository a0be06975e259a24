//! What this kernel offers, found by trying it.

use std::{env, io, path::Path, thread};

use bytesize::ByteSize;
use dealer_common::Monitor;
use landlock::ABI;

use super::{cgroup, filter::Filter};
use crate::{
    quota::Quota,
    unix::{
        sandbox::protection::{Protection, Unavailable},
        system,
    },
};

/// Lets tests see the sandbox as it is on an older kernel. Setting it always prints a warning.
const ABI_CAP: &str = "DEALER_TEST_ONLY_LANDLOCK_ABI";
/// Later Landlock ABIs add nothing that seccomp does not already deny.
const NEWEST_ABI_USED: i32 = 6;

pub struct Kernel {
    landlock: i32,
    capped: bool,
    /// Whether seccomp works. Only a kernel without Landlock is accepted without it.
    pub filters: bool,
    /// Whether seccomp can hand calls to the dealer. A process can have only one seccomp listener,
    /// and some container runtimes install their own.
    pub supervises: bool,
    /// Where cgroups may be made.
    pub cgroups: Option<&'static Path>,
}

impl Kernel {
    pub fn probe(monitor: &Monitor, may_switch_users: bool) -> Result<Self, Unavailable> {
        let (offered, cap) = (landlock_version(), abi_cap(monitor)?);
        let landlock = offered.min(cap.unwrap_or(offered));
        if landlock < 1 && !(may_switch_users && rustix::process::geteuid().is_root()) {
            return Err(Unavailable::NoLandlock);
        }
        if system::read_proc(rustix::process::getpid(), "status").is_none() {
            return Err(Unavailable::NoProc);
        }
        let supervises = landlock >= 1 && try_seccomp(true).is_ok();
        let filters = supervises
            || match try_seccomp(false) {
                Err(error) if landlock >= 1 => return Err(Unavailable::NoSeccomp(error)),
                trial => trial.is_ok(),
            };
        let (capped, cgroups) = (landlock < offered, cgroup::delegated());
        Ok(Self { landlock, capped, filters, supervises, cgroups })
    }

    /// `None` without Landlock.
    pub fn abi(&self) -> Option<ABI> {
        (self.landlock >= 1).then(|| ABI::from(self.landlock.min(NEWEST_ABI_USED)))
    }

    pub fn scopes_signals(&self) -> bool {
        self.landlock >= 6
    }

    pub fn protections(&self, quota: Quota) -> Vec<Protection> {
        let capped = if self.capped { format!(", capped by {ABI_CAP}") } else { String::new() };
        let landlock = format!("Landlock ABI {}{capped}", self.landlock);
        let signals = if self.scopes_signals() { "Landlock and seccomp" } else { "seccomp" };
        let limit = if self.cgroups.is_some() { "a cgroup" } else { "polling" };
        let Quota { memory, processes, threads, disk, files } = quota;
        // `resume` keeps a protection in `run.json` only if these words match the stored ones.
        let holding = [
            ("files", format!("reads its own and its runtime's, writes only scratch ({landlock})")),
            ("metadata", "cannot truncate, chmod or touch other files (seccomp)".to_owned()),
            ("network", "no network and no local sockets (seccomp)".to_owned()),
            ("signals", format!("cannot signal, trace or re-limit others ({signals})")),
            ("lifetime", "cannot leave its process group or outlive the run (seccomp)".to_owned()),
            ("memory", format!("at most {} ({limit})", ByteSize(memory))),
            ("processes", format!("at most {processes} (polling), {threads} threads ({limit})")),
            ("scratch", format!("at most {} in {files} files (polling)", ByteSize(disk))),
        ];
        let mut all: Vec<_> =
            holding.map(|(name, detail)| Protection { name, holds: true, detail }).into();
        if self.abi().is_none() {
            for Protection { name, holds, detail } in &mut all {
                match *name {
                    "files" | "metadata" | "signals" => {
                        "runs as a user of its own".clone_into(detail)
                    }
                    "network" | "lifetime" if !self.filters => {
                        (*holds, *detail) = (false, "seccomp does not work".to_owned());
                    }
                    _ => {}
                }
            }
            return all;
        }
        let builds = match (self.supervises, self.landlock) {
            (false, _) => {
                Err("another seccomp listener is installed, so chmod fails and builds may fail")
            }
            (_, 1) => Err("Landlock ABI 1 cannot move files between folders, so some builds fail"),
            _ => Ok("compilers can move, chmod and touch their own files"),
        };
        let cgroups = self
            .cgroups
            .map(|_| "the kernel enforces memory and threads at once")
            .ok_or("none is delegated, so a bot can pass a limit for a moment before it is ended");
        for (name, state) in [("builds", builds), ("cgroups", cgroups)] {
            let (Ok(detail) | Err(detail)) = state;
            all.push(Protection { name, holds: state.is_ok(), detail: detail.to_owned() });
        }
        all
    }
}

/// The kernel's Landlock ABI version, or a number below 1 if Landlock is unavailable.
#[allow(unsafe_code)]
fn landlock_version() -> i32 {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) as i32 }
}

fn abi_cap(monitor: &Monitor) -> Result<Option<i32>, Unavailable> {
    let Some(value) = env::var_os(ABI_CAP) else { return Ok(None) };
    let cap = value.to_str().and_then(|text| text.parse().ok());
    let cap = cap.ok_or(Unavailable::BadVariable(ABI_CAP))?;
    monitor.warn(&format!("{ABI_CAP} caps Landlock at ABI {cap}; unset it outside tests"));
    Ok(Some(cap))
}

/// Tries to install a filter on a temporary thread, so that the filter ends with the thread.
fn try_seccomp(supervised: bool) -> io::Result<()> {
    let trial = thread::Builder::new().spawn(move || {
        rustix::thread::set_no_new_privs(true)?;
        Filter::allowing_all().install(supervised).map(drop)
    })?;
    trial.join().unwrap_or_else(|_| Err(io::ErrorKind::Unsupported.into()))
}
