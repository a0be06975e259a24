//! Decides whether a program failed because the host lacks something.
//!
//! A program can print anything, so its error message alone is never believed. The dealer also
//! checks that the host is really short.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use bytesize::{ByteSize, MIB};

use crate::{platform::system, protection, quota::Quota, tools};

/// If the host has less than these amounts left, any failure is blamed on it, whatever the program
/// printed.
const MIN_PROCESSES: u64 = 32;
const MIN_OPEN_FILES: u64 = 32;
const MIN_DISK: u64 = MIB;
const MIN_ADDRESS_SPACE: u64 = 256 * MIB;
const USUAL_OPEN_FILES: u64 = 1024;

// What runtimes and compilers print when they are refused each thing, in lower case.
const NO_DISK: &[&str] = &["no space left", "enospc", "quota exceeded"];
#[rustfmt::skip]
const NO_PROCESS: &[&str] = &[
    "temporarily unavailable", "eagain", "cannot fork", "new thread", "native thread",
    "spawn thread", "start thread", "thread_create", "hs_err",
];
const NO_FILE: &[&str] = &["too many open files", "emfile", "error 24"];
#[rustfmt::skip]
const NO_MEMORY: &[&str] = &[
    "out of memory", "memoryerror", "not allocate", "bad_alloc", "memory allocation", "enomem",
    "could not reserve", "failed to reserve", "failed to map", "process oom", "new thread",
    "native thread", "thread_create", "hs_err",
];
const KILLED: &[&str] = &["sigkill", "killed signal", "killed\n", "status 137"];
const TOO_LARGE: &[&str] = &["file too large", "size limit exceeded", "efbig", "signal 25"];
const NO_TIME: &[&str] = &["sigkill", "time limit exceeded", "signal 24"];
const NOT_FOUND: &[&str] = &["not found", "no such file", "cannot find"];

/// The resources that the host has left for the dealer's children. `None` means that no limit is
/// known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Headroom {
    /// Free bytes, and free inodes, in the folder that was asked about.
    pub disk: Option<u64>,
    pub new_files: Option<u64>,
    /// Whether that folder's file system refuses to run programs.
    pub forbids_programs: bool,
    /// How many more processes and threads may be started.
    pub processes: Option<u64>,
    pub open_files: Option<u64>,
    pub address_space: Option<u64>,
    pub file_size: Option<u64>,
    pub cpu_seconds: Option<u64>,
}

/// This is created when a program starts. If the program fails, it tells whether the host is to
/// blame.
pub struct HostCheck {
    /// What the program may use.
    quota: Quota,
    /// Where it writes.
    folder: PathBuf,
    memory_kills: u64,
}

impl HostCheck {
    pub fn of_bot() -> Self {
        Self::new(Quota::of_bot(0), None)
    }

    pub fn of_build(folder: Option<&PathBuf>) -> Self {
        Self::new(Quota::of_build(0), folder)
    }

    fn new(quota: Quota, folder: Option<&PathBuf>) -> Self {
        let folder = folder.cloned().unwrap_or_else(std::env::temp_dir);
        Self { quota, folder, memory_kills: system::memory_kills() }
    }

    /// What the host lacks, if that explains the failure. `symptoms` are what the program printed,
    /// and how it ended.
    pub fn shortage(&self, symptoms: &str) -> Option<String> {
        let symptoms = symptoms.to_lowercase() + "\n";
        if mentions(&symptoms, KILLED) && system::memory_kills() > self.memory_kills {
            return Some("this host ran out of memory; free some, or lower --jobs".to_owned());
        }
        let mut headroom = system::headroom(&self.folder);
        // A user's disk quota does not show in the free space.
        if mentions(&symptoms, NO_DISK) && !has_room(&self.folder) {
            headroom.disk = Some(0);
        }
        self.explain(headroom, &symptoms)
    }

    fn explain(&self, host: Headroom, symptoms: &str) -> Option<String> {
        // Returns `left` if it is below `least`, or if it is below `usual` and the program printed
        // one of the `signs`.
        let short = |left: Option<u64>, least, usual, signs| {
            left.filter(|&left| left < least || (left < usual && mentions(symptoms, signs)))
        };
        let Quota { disk, files, threads, .. } = self.quota;
        let temporary = std::env::temp_dir();
        let folder = if self.folder.starts_with(&temporary) { &temporary } else { &self.folder };
        let folder = folder.display();
        let full = short(host.disk, MIN_DISK, disk, NO_DISK).or(short(
            host.new_files,
            16,
            files as u64,
            NO_DISK,
        ));
        Some(if full.is_some() {
            format!("no space is left in {folder}; make room, or set TMPDIR to another folder")
        } else if let Some(left) = short(host.processes, MIN_PROCESSES, threads as u64, NO_PROCESS)
        {
            format!("this host allows only {left} more processes and threads; raise `ulimit -u`")
        } else if let Some(most) = short(host.open_files, MIN_OPEN_FILES, USUAL_OPEN_FILES, NO_FILE)
        {
            format!("this host allows only {most} open files; raise `ulimit -n`")
        } else if let Some(most) = short(host.address_space, MIN_ADDRESS_SPACE, u64::MAX, NO_MEMORY)
        {
            format!("this host limits a process's memory to {}; raise `ulimit -v`", ByteSize(most))
        } else if let Some(most) = short(host.file_size, 0, disk, TOO_LARGE) {
            format!("this host limits the size of a file to {}; raise `ulimit -f`", ByteSize(most))
        } else if let Some(most) = short(host.cpu_seconds, 0, u64::MAX, NO_TIME) {
            format!("this host ends a process after {most} s of CPU time; raise `ulimit -t`")
        } else if host.forbids_programs && symptoms.contains("permission denied") {
            format!("programs cannot be run in {folder} (noexec); set TMPDIR to another folder")
        } else {
            return None;
        })
    }
}

/// Explains a failure to start a program that is the host's fault.
pub fn why_not_started(error: &io::Error) -> String {
    let (is_refusal, error) = (protection::is_refusal(error), error.to_string());
    match HostCheck::of_bot().shortage(&error) {
        Some(cause) => format!("{cause} ({error})"),
        None if is_refusal => error,
        None => format!("{error}; try fewer --jobs"),
    }
}

fn mentions(symptoms: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| symptoms.contains(sign))
}

fn has_room(folder: &Path) -> bool {
    let write = |mut file: std::fs::File| {
        file.write_all(&vec![1; MIN_DISK as usize]).and_then(|()| file.sync_data())
    };
    tempfile::tempfile_in(folder).and_then(write).is_ok()
}

/// Returns a message if the output shows that a compiler or runtime was not found, and it really is
/// missing from the host.
pub fn missing_tool(symptoms: &str) -> Option<String> {
    let symptoms = symptoms.to_lowercase();
    let lines = symptoms.lines().filter(|line| mentions(line, NOT_FOUND));
    // Shells and make put the name between colons, and compilers put it in quotes.
    let mut names = lines.flat_map(|line| line.split([':', '`', '\'', '‘', '’'])).map(str::trim);
    names.find_map(|name| match name {
        "cc1" | "cc1plus" => tools::missing(if name == "cc1" { "gcc" } else { "g++" }),
        _ => tools::missing(name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_count_only_where_the_host_is_short() {
        let ample = Headroom::default();
        for (host, symptoms, cause) in [
            (Headroom { disk: Some(8 * MIB), ..ample }, "no space left on device", "no space"),
            (Headroom { new_files: Some(99), ..ample }, "enospc", "no space"),
            (Headroom { processes: Some(50), ..ample }, "can't start new thread", "ulimit -u"),
            (Headroom { open_files: Some(64), ..ample }, "too many open files", "ulimit -n"),
            (Headroom { address_space: Some(1 << 30), ..ample }, "memoryerror", "ulimit -v"),
            (Headroom { file_size: Some(512), ..ample }, "file too large", "ulimit -f"),
            (Headroom { cpu_seconds: Some(5), ..ample }, "killed by signal 24", "ulimit -t"),
            (Headroom { forbids_programs: true, ..ample }, "permission denied", "noexec"),
        ] {
            let check = HostCheck::of_bot();
            assert!(check.explain(host, symptoms).is_some_and(|it| it.contains(cause)), "{cause}");
            assert_eq!(check.explain(ample, symptoms), None);
            assert_eq!(check.explain(host, "thread 'main' panicked: no such room in memory"), None);
        }
    }

    #[test]
    fn an_exhausted_host_explains_a_silent_failure() {
        let full = Headroom { disk: Some(4096), ..Headroom::default() };
        assert!(HostCheck::of_bot().explain(full, "").is_some());
    }
}
