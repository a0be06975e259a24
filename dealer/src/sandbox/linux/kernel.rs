//! What this kernel offers, found by trying it.

use std::{env, io, path::Path, thread};

use bytesize::ByteSize;
use landlock::ABI;

use super::{cgroup, filter::Filter};
use crate::{
    console,
    os::system,
    sandbox::{Protection, Quota},
};

/// Lets tests see the sandbox as an older kernel would have it. It is never silent.
const ABI_CAP: &str = "DEALER_TEST_ONLY_LANDLOCK_ABI";
/// Later ones add nothing that seccomp does not already deny.
const NEWEST_ABI_USED: i32 = 6;

pub struct Kernel {
    landlock: i32,
    capped: bool,
    /// Whether seccomp can hand calls to the dealer. Only one filter of a process can do that, and
    /// some container runtimes have taken the place.
    pub supervises: bool,
    /// Where cgroups may be made.
    pub cgroups: Option<&'static Path>,
}

impl Kernel {
    pub fn probe() -> Result<Self, String> {
        let (offered, cap) = (landlock_version(), abi_cap()?);
        let landlock = offered.min(cap.unwrap_or(offered));
        if landlock < 1 {
            return Err(
                "Landlock is missing or switched off (it needs Linux 5.13, `landlock` among \
                        the security modules, and a container that lets it through)"
                    .to_owned(),
            );
        }
        if system::read_proc(rustix::process::getpid(), "status").is_none() {
            return Err("/proc is not mounted".to_owned());
        }
        let supervises = try_seccomp(true).is_ok();
        if !supervises {
            try_seccomp(false).map_err(|error| format!("seccomp does not work: {error}"))?;
        }
        Ok(Self { landlock, capped: landlock < offered, supervises, cgroups: cgroup::delegated() })
    }

    pub fn abi(&self) -> ABI {
        ABI::from(self.landlock.min(NEWEST_ABI_USED))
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
        let builds = match (self.supervises, self.landlock) {
            (false, _) => {
                Err("another seccomp listener is in the way, so chmod fails and so may builds")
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

/// Below 1 without Landlock.
#[allow(unsafe_code)]
fn landlock_version() -> i32 {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) as i32 }
}

fn abi_cap() -> Result<Option<i32>, String> {
    let Some(value) = env::var_os(ABI_CAP) else { return Ok(None) };
    let cap = value.to_str().and_then(|text| text.parse().ok());
    let cap = cap.ok_or_else(|| format!("{ABI_CAP} is not a number"))?;
    console::warn(&format!("{ABI_CAP} caps Landlock at ABI {cap}; unset it outside tests"));
    Ok(Some(cap))
}

/// On a thread of its own, which takes the filter with it when it ends.
fn try_seccomp(supervised: bool) -> io::Result<()> {
    let trial = thread::Builder::new().spawn(move || {
        rustix::thread::set_no_new_privs(true)?;
        Filter::allowing_all().install(supervised).map(drop)
    })?;
    trial.join().unwrap_or_else(|_| Err(io::ErrorKind::Unsupported.into()))
}
