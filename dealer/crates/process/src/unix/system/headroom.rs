//! What the host's limits leave for the dealer's children.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use rustix::{
    fs::{StatVfsMountFlags, statvfs},
    process::{Resource, getrlimit, getuid},
};

use crate::shortage::Headroom;

#[cfg(target_os = "linux")]
const NOEXEC: StatVfsMountFlags = StatVfsMountFlags::NOEXEC;
/// On other systems `statvfs` does not report this flag.
#[cfg(not(target_os = "linux"))]
const NOEXEC: StatVfsMountFlags = StatVfsMountFlags::empty();

/// With this many processes to spare, no program can run short, so the user's own are not counted.
const PLENTY: u64 = 8192;

pub fn headroom(folder: &Path) -> Headroom {
    let limit = |resource| getrlimit(resource).current;
    let disk = statvfs(folder).ok();
    // A file system with no fixed size, or no fixed number of inodes, reports a total of 0.
    let sized = disk.as_ref().filter(|disk| disk.f_blocks > 0);
    Headroom {
        disk: sized.map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize)),
        new_files: disk.as_ref().filter(|disk| disk.f_files > 0).map(|disk| disk.f_favail),
        forbids_programs: disk.as_ref().is_some_and(|it| it.f_flag.intersects(NOEXEC)),
        processes: spare_for_user().into_iter().chain(spare_in_cgroups()).min(),
        open_files: limit(Resource::Nofile),
        address_space: limit(Resource::As).into_iter().chain(limit(Resource::Data)).min(),
        file_size: limit(Resource::Fsize),
        cpu_seconds: limit(Resource::Cpu),
    }
}

/// How many processes the kernel has killed for want of memory, or 0 where that is not known.
pub fn memory_kills() -> u64 {
    let counts = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

/// Returns how many more threads `ulimit -u` allows. It counts all of a user's threads, and does
/// not apply to root.
fn spare_for_user() -> Option<u64> {
    let limit = getrlimit(Resource::Nproc).current.filter(|_| !getuid().is_root())?;
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let everyones: u64 = load.split([' ', '/']).nth(4)?.parse().ok()?;
    if limit.saturating_sub(everyones) > PLENTY {
        return None;
    }
    let tasks = fs::read_dir("/proc").ok()?.flatten().filter_map(|process| {
        process.file_name().to_str()?.parse::<u32>().ok()?;
        let tasks = process.path().join("task").metadata().ok()?;
        // That folder has a link for each thread, and two of its own.
        (tasks.uid() == getuid().as_raw()).then(|| tasks.nlink().saturating_sub(2))
    });
    Some(limit.saturating_sub(tasks.sum()))
}

fn spare_in_cgroups() -> Option<u64> {
    let spare = |cgroup: PathBuf| {
        Some(number(&cgroup, "pids.max")?.saturating_sub(number(&cgroup, "pids.current")?))
    };
    cgroups("pids").into_iter().filter_map(spare).min()
}

pub(super) fn memory_of_cgroups() -> Option<u64> {
    let limit = |it: PathBuf| number(&it, "memory.max").or(number(&it, "memory.limit_in_bytes"));
    cgroups("memory").into_iter().filter_map(limit).min()
}

/// The dealer's cgroups of either version, and those above them. Containers, systemd and batch
/// systems set their limits there.
fn cgroups(controller: &str) -> Vec<PathBuf> {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let (root, version_1) = (Path::new("/sys/fs/cgroup"), format!(":{controller}:/"));
    let own = memberships.lines().filter_map(|line| match line.split_once(&version_1) {
        Some((_, path)) => Some(root.join(controller).join(path)),
        None => Some(root.join(line.strip_prefix("0::/")?)),
    });
    let all = own.flat_map(|own| own.ancestors().map(Path::to_owned).collect::<Vec<_>>());
    all.filter(|cgroup| cgroup.starts_with(root)).collect()
}

fn number(cgroup: &Path, file: &str) -> Option<u64> {
    fs::read_to_string(cgroup.join(file)).ok()?.trim().parse().ok()
}
