//! Watches a command from outside, for benchmarks. Its readings come from Linux's /proc.

use std::{
    fs::{self, File},
    process::Command,
    time::{Duration, Instant},
};

use crate::{Run, Scratch};

/// What a process held at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub resident_mb: f64,
    pub peak_mb: f64,
    pub descriptors: usize,
    pub children: usize,
}

pub struct Measured {
    pub run: Run,
    pub seconds: f64,
    /// Twenty a second.
    pub readings: Vec<Reading>,
}

impl Measured {
    pub fn peak_mb(&self) -> f64 {
        self.readings.last().map_or(f64::NAN, |reading| reading.peak_mb)
    }
}

/// Runs a command, which must succeed.
pub fn measure(scratch: &Scratch, mut command: Command) -> Measured {
    let file = |name| File::create(scratch.path(name)).expect("a writable folder");
    command.stdout(file("stdout")).stderr(file("stderr"));
    let start = Instant::now();
    let mut child = command.spawn().expect("it starts");
    let pid = child.id();
    let (status, seconds, readings) = std::thread::scope(|scope| {
        let watcher = scope.spawn(move || {
            let next = || {
                std::thread::sleep(Duration::from_millis(50));
                read(pid)
            };
            std::iter::from_fn(next).collect()
        });
        let status = child.wait().expect("it ends");
        (status, start.elapsed().as_secs_f64(), watcher.join().expect("the watcher ends"))
    });
    let run = Run {
        status: status.code(),
        stdout: scratch.read("stdout"),
        stderr: scratch.read("stderr"),
    };
    Measured { run: run.exits(0), seconds, readings }
}

pub fn read(pid: u32) -> Option<Reading> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let megabytes = |key: &str| {
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix(" kB")?;
        Some(kilobytes.parse::<f64>().ok()? * 1024.0 / 1e6)
    };
    let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
    let children =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    Some(Reading {
        resident_mb: megabytes("VmRSS:")?,
        peak_mb: megabytes("VmHWM:")?,
        children: children.map(|list| list.split_whitespace().count()).sum(),
        descriptors: fs::read_dir(format!("/proc/{pid}/fd")).ok()?.count(),
    })
}

/// Fills `handed-in` with 20 Python, 20 Java, 10 C and 10 JavaScript starters, no two alike.
pub fn sixty_starters(scratch: &Scratch, dealer: impl Fn(&str)) {
    let languages = ["python", "java", "c", "python", "javascript", "java"];
    for (student, language) in (0..60).zip(languages.iter().cycle()) {
        dealer(&format!("new {language} handed-in/{language}{student}"));
        scratch.write(&format!("handed-in/{language}{student}/notes.txt"), student.to_string());
    }
}

/// On Linux, pins this thread, and the threads and processes that it starts from now on.
pub fn keep_to_one_core() {
    #[cfg(target_os = "linux")]
    {
        let mut one_core = rustix::thread::CpuSet::new();
        one_core.set(rustix::thread::sched_getcpu());
        rustix::thread::sched_setaffinity(None, &one_core).expect("a core");
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs `round` several times, and gives the values of each of its figures.
pub fn repeated<const N: usize>(rounds: usize, round: impl FnMut() -> [f64; N]) -> [Vec<f64>; N] {
    let all: Vec<_> = std::iter::repeat_with(round).take(rounds).collect();
    std::array::from_fn(|figure| all.iter().map(|one| one[figure]).collect())
}

/// Whether the benchmark's arguments, if it has any, name `part`.
pub fn is_wanted(part: &str) -> bool {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    wanted.is_empty() || wanted.iter().any(|word| word == part)
}
