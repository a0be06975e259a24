//! Limits that the kernel enforces, where the dealer has a version 2 cgroup to itself.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use rustix::process::{Pid, getpid};

use crate::{
    quota::{Breach, Quota},
    unix::strays,
};

/// The dealer's own cgroup, made ready to hold those of bots, if it was delegated.
pub fn delegated() -> Option<&'static Path> {
    static PARENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
        let own = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
        let own = Path::new("/sys/fs/cgroup").join(own);
        let has_systemd = Path::new("/run/systemd/system").exists();
        (is_delegated(&own, has_systemd) && take_over(&own)).then_some(own)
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
    // A container may be in a systemd unit's cgroup without seeing the host's /run, so check the
    // name too.
    let is_unit = cgroup.extension().is_some_and(|kind| kind == "scope" || kind == "service");
    ["user.delegate", "trusted.delegate"].iter().any(is_marked) || !(has_systemd || is_unit)
}

/// Prepares the cgroup to hold the cgroups of bots, and returns whether that worked. It must have
/// the controllers needed, and hold only the dealer and what the dealer started, such as the reaper.
/// If it holds other processes, somebody else manages it.
fn take_over(cgroup: &Path) -> bool {
    let read = |name| fs::read_to_string(cgroup.join(name)).unwrap_or_default();
    let controllers = read("cgroup.controllers");
    if !["memory", "pids"].iter().all(|name| controllers.split_whitespace().any(|it| it == *name)) {
        return false;
    }
    // A process of another PID namespace is listed as 0, which is no `Pid`.
    let own_process = |line: &str| {
        let process = Pid::from_raw(line.parse().ok()?)?;
        (process == getpid() || strays::is_started_by_dealer(process)).then_some(process)
    };
    let members: Option<Vec<Pid>> = read("cgroup.procs").lines().map(own_process).collect();
    members.is_some_and(|it| it.contains(&getpid()) && move_into_leaf(cgroup, &it).is_ok())
}

/// Moves the processes into a leaf, since a cgroup that limits its children cannot hold processes.
fn move_into_leaf(parent: &Path, processes: &[Pid]) -> io::Result<()> {
    let leaf = parent.join("dealer");
    fs::create_dir_all(&leaf)?;
    let mut list = File::create(leaf.join("cgroup.procs"))?;
    for process in processes {
        // The kernel accepts only one process in each write.
        list.write_all(format!("{process}\n").as_bytes())?;
    }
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
    use std::{
        os::unix::process::CommandExt,
        process::{Command, Stdio},
    };

    use rustix::fs::{XattrFlags, setxattr};

    use super::*;

    /// Offers a mock cgroup with these members. If it is taken, returns those that were moved.
    fn moved_out_of(members: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("cgroup.controllers"), "cpu memory pids\n").unwrap();
        fs::write(path("cgroup.procs"), members).unwrap();
        assert_eq!(take_over(folder.path()), path("cgroup.subtree_control").exists());
        fs::read_to_string(path("dealer/cgroup.procs")).ok()
    }

    #[test]
    fn a_cgroup_is_taken_with_the_dealers_own_children_but_not_with_strangers() {
        let mut command = Command::new("cat");
        command.stdin(Stdio::piped()).process_group(0);
        let mut stranger = command.spawn().unwrap();
        let (mut helper, _family) = strays::spawn_helper(&mut command).unwrap();
        let ours = format!("{}\n{}\n", getpid(), helper.id());
        assert_eq!(moved_out_of(&ours).as_ref(), Some(&ours));
        assert_eq!(moved_out_of(&format!("{ours}{}\n", stranger.id())), None);
        assert_eq!(moved_out_of(&format!("{ours}0\n")), None);
        assert_eq!(moved_out_of(""), None);
        helper.wait().unwrap();
        stranger.wait().unwrap();
    }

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
