//! Measures what a confined program uses, and ends it when that passes its quota.

use std::{
    collections::HashSet,
    fs, io,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::{Mutex, OnceLock},
    time::Instant,
};

use dealer_common::lock;
use rustix::process::{Pid, Signal};

use super::cgroup::Cgroup;
use crate::{
    poller::Polled,
    program::OwnFolder,
    quota::{Breach, Quota},
    unix::{Group, GroupUsage, system},
};

/// Measuring files is slow, so after each measurement the meter waits this many times as long as it
/// took.
const PAUSE_FACTOR: u32 = 20;

pub struct Meter {
    group: Group,
    quota: Quota,
    writable: Vec<PathBuf>,
    own_folder: OwnFolder,
    cgroup: Option<Cgroup>,
    state: Mutex<State>,
    breach: OnceLock<Breach>,
}

struct State {
    usage: GroupUsage,
    /// Whether the program has run since its files were measured.
    files_are_stale: bool,
    rest_until: Instant,
}

impl Meter {
    pub fn new(
        group: Group,
        quota: Quota,
        writable: Vec<PathBuf>,
        own_folder: OwnFolder,
        cgroup: Option<Cgroup>,
    ) -> Self {
        let usage = GroupUsage::of(group.id());
        let state = Mutex::new(State { usage, files_are_stale: true, rest_until: Instant::now() });
        Self { group, quota, writable, own_folder, cgroup, state, breach: OnceLock::new() }
    }

    /// The limit that an ended program exceeded, if any. It checks once more, since the kernel may
    /// have stopped the program before the meter noticed.
    pub fn breach(&self) -> Option<Breach> {
        let unseen = || self.check_cgroup().and_then(|()| self.check_files(&[])).err();
        self.breach.get().copied().or_else(unseen)
    }

    fn check(&self, state: &mut State) -> Result<(), Breach> {
        let has_run = state.usage.refresh();
        state.files_are_stale |= has_run;
        let files_are_due = state.files_are_stale && state.rest_until <= Instant::now();
        if !has_run && !files_are_due {
            return Ok(());
        }
        if state.usage.members().count() > self.quota.processes {
            return Err(Breach::Processes(self.quota.processes));
        }
        let threads: Vec<_> = state.usage.members().map(system::threads).collect();
        if threads.iter().map(Vec::len).sum::<usize>() > self.quota.threads {
            return Err(Breach::Threads(self.quota.threads));
        }
        // Once a process's main thread has exited, /proc shows its memory and files only under its
        // other threads.
        let live = |threads: &Vec<Pid>| {
            threads.iter().find_map(|&thread| Some((thread, system::resident_memory(thread)?)))
        };
        let (tasks, memory): (Vec<Pid>, Vec<u64>) = threads.iter().filter_map(live).unzip();
        self.check_cgroup()?;
        self.check_memory(&tasks, &memory)?;
        if files_are_due {
            let began = Instant::now();
            self.check_files(&tasks)?;
            (state.files_are_stale, state.rest_until) =
                (false, began + began.elapsed() * PAUSE_FACTOR);
        }
        Ok(())
    }

    fn check_cgroup(&self) -> Result<(), Breach> {
        self.cgroup.as_ref().and_then(|cgroup| cgroup.breach(self.quota)).map_or(Ok(()), Err)
    }

    fn check_memory(&self, tasks: &[Pid], resident: &[u64]) -> Result<(), Breach> {
        // Forked processes share pages. Counting each page once is slow, so it is done only when
        // the plain sum is over the limit.
        let fair_shares =
            || tasks.iter().filter_map(|&task| proportional_memory(task)).sum::<u64>();
        let most = self.quota.memory;
        let over = resident.iter().any(|&one| one > most)
            || (resident.iter().sum::<u64>() > most && fair_shares() > most);
        if over { Err(Breach::Memory(most)) } else { Ok(()) }
    }

    fn check_files(&self, tasks: &[Pid]) -> Result<(), Breach> {
        let (quota, given) = (self.quota, &self.own_folder);
        let mut tally = Tally { quota, given, seen: HashSet::new(), entries: 0, bytes: 0 };
        let mut folders = self.writable.clone();
        while let Some(folder) = folders.pop() {
            for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten().flatten() {
                let Some(file) = unless_gone(entry.metadata())? else { continue };
                tally.add(&file)?;
                folders.extend(file.is_dir().then(|| entry.path()));
            }
        }
        // A deleted file still takes up space for as long as it is open.
        let open = tasks.iter().flat_map(|task| fs::read_dir(format!("/proc/{task}/fd")));
        let open = open.flatten().flatten().flat_map(|link| fs::metadata(link.path()));
        open.filter(|file| file.is_file() && file.nlink() == 0)
            .try_for_each(|file| tally.add(&file))
    }
}

impl Polled for Meter {
    fn inspect(&self) {
        if self.breach.get().is_none()
            && let Err(breach) = self.check(&mut lock(&self.state))
        {
            self.breach.get_or_init(|| breach);
            self.group.signal(Signal::KILL);
        }
    }
}

struct Tally<'a> {
    quota: Quota,
    given: &'a OwnFolder,
    seen: HashSet<(u64, u64)>,
    entries: usize,
    bytes: u64,
}

impl Tally<'_> {
    fn add(&mut self, file: &fs::Metadata) -> Result<(), Breach> {
        self.entries += 1;
        if self.seen.insert((file.dev(), file.ino())) {
            self.bytes += file.len();
        }
        if self.bytes > self.quota.disk + self.given.bytes {
            return Err(Breach::Disk(self.quota.disk));
        }
        if self.entries > self.quota.files + self.given.files {
            Err(Breach::Files(self.quota.files))
        } else {
            Ok(())
        }
    }
}

/// Ignores errors that are not the program's fault, such as a deleted file or the dealer running
/// out of descriptors. An unreadable or too deeply nested folder is a breach.
fn unless_gone<T>(result: io::Result<T>) -> Result<Option<T>, Breach> {
    match result.as_ref().map_err(io::Error::raw_os_error) {
        Err(Some(libc::EACCES | libc::ENAMETOOLONG)) => Err(Breach::HiddenFiles),
        _ => Ok(result.ok()),
    }
}

fn proportional_memory(task: Pid) -> Option<u64> {
    let shares = system::read_proc(task, "smaps_rollup")?;
    system::sum_of(&shares, &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])
}
