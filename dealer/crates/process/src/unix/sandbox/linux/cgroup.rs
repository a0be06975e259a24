//! Limits that the kernel enforces, where the dealer has a version 2 cgroup to itself.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use crate::quota::{Breach, Quota};

/// The dealer's own cgroup, made ready to hold those of bots, if it was delegated.
pub fn delegated() -> Option<&'static Path> {
    static PARENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
        let own = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
        let own = Path::new("/sys/fs/cgroup").join(own);
        let has_systemd = Path::new("/run/systemd/system").exists();
        (is_delegated(&own, has_systemd) && is_ours(&own) && move_into_leaf(&own).is_ok())
            .then_some(own)
    });
    PARENT.as_deref()
}

/// systemd forbids making cgroups inside one that it has not delegated, though it lets its owner
/// write there. It marks those that it has delegated with an attribute.
fn is_delegated(cgroup: &Path, has_systemd: bool) -> bool {
    let is_marked = |name: &&str| {
        let mut value = [0];
        rustix::fs::getxattr(cgroup, *name, &mut value).is_ok() && value == *b"1"
    };
    // A container may see its host's units and yet not its host's /run.
    let is_unit = cgroup.extension().is_some_and(|kind| kind == "scope" || kind == "service");
    ["user.delegate", "trusted.delegate"].iter().any(is_marked) || !(has_systemd || is_unit)
}

/// Whether the cgroup has the controllers needed and holds only the dealer. If it holds other
/// processes, somebody else manages it.
fn is_ours(cgroup: &Path) -> bool {
    let read = |name| fs::read_to_string(cgroup.join(name)).unwrap_or_default();
    let controllers = read("cgroup.controllers");
    ["memory", "pids"].iter().all(|name| controllers.split_whitespace().any(|one| one == *name))
        && read("cgroup.procs").trim() == std::process::id().to_string()
}

/// Moves the dealer into a leaf, since a cgroup that limits its children cannot hold processes.
fn move_into_leaf(parent: &Path) -> io::Result<()> {
    let leaf = parent.join("dealer");
    fs::create_dir_all(&leaf)?;
    fs::write(leaf.join("cgroup.procs"), "0")?;
    fs::write(parent.join("cgroup.subtree_control"), "+memory +pids")
}

/// One program's cgroup. It is removed when dropped.
pub struct Cgroup(PathBuf);

impl Cgroup {
    pub fn new(parent: &Path, quota: Quota) -> io::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let name = format!("bot-{}-{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        let cgroup = Self(parent.join(name));
        fs::create_dir(&cgroup.0)?;
        fs::write(cgroup.0.join("memory.max"), quota.memory.to_string())?;
        fs::write(cgroup.0.join("memory.oom.group"), "1")?;
        fs::write(cgroup.0.join("pids.max"), quota.threads.to_string())?;
        // A kernel without swap has no such file.
        let _ = fs::write(cgroup.0.join("memory.swap.max"), "0");
        Ok(cgroup)
    }

    /// A process joins by writing `0` to this.
    pub fn procs_file(&self) -> io::Result<File> {
        File::options().write(true).open(self.0.join("cgroup.procs"))
    }

    pub fn breach(&self, quota: Quota) -> Option<Breach> {
        let happened = |file, event| {
            let counts = fs::read_to_string(self.0.join(file)).unwrap_or_default();
            counts.lines().any(|line| line.strip_prefix(event).is_some_and(|count| count != "0"))
        };
        if happened("memory.events", "oom ") {
            return Some(Breach::Memory(quota.memory));
        }
        happened("pids.events", "max ").then_some(Breach::Threads(quota.threads))
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        // The cgroup is busy until all the killed processes have exited.
        for _ in 0..50 {
            match fs::remove_dir(&self.0) {
                Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rustix::fs::{XattrFlags, setxattr};

    use super::*;

    #[test]
    fn a_cgroup_of_systemds_is_taken_only_if_it_is_marked_as_delegated() {
        let folder = tempfile::tempdir().unwrap();
        let [unit, plain] = ["run-1.scope", "job"].map(|name| folder.path().join(name));
        fs::create_dir(&unit).unwrap();
        assert!(!is_delegated(&unit, true) && !is_delegated(&unit, false));
        assert!(!is_delegated(&plain, true) && is_delegated(&plain, false));
        // Not every temporary folder can hold attributes.
        let is_marked = setxattr(&unit, "user.delegate", b"1", XattrFlags::empty()).is_ok();
        assert_eq!(is_delegated(&unit, true), is_marked);
    }
}
