//! How much a confined program may use, and what it is told when it takes more.

use std::fmt;

use bytesize::{ByteSize, GIB, MIB};
use dealer_common::parallel::cores;

/// Limits on a program and all its processes together. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub memory: u64,
    pub processes: usize,
    pub threads: usize,
    /// The total size of the files that it has written.
    pub disk: u64,
    pub files: usize,
}

impl Quota {
    pub fn of_bot(memory: u64) -> Self {
        // Java and numerical libraries start a few threads for each core.
        let threads = 256 + 4 * cores();
        Self { memory, processes: 64, threads, disk: 64 * MIB, files: 4096 }
    }

    /// Compilers need more than the bots that they build.
    pub fn of_build(memory: u64) -> Self {
        let (memory, cores) = (memory.max(4 * GIB), cores());
        let (processes, threads) = (256 + 4 * cores, 1024 + 32 * cores);
        Self { memory, processes, threads, disk: 2 * GIB, files: 100_000 }
    }
}

/// The limit in its [`Quota`] that a program exceeded, and was ended for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Memory(u64),
    Processes(usize),
    Threads(usize),
    Disk(u64),
    Files(usize),
    /// What it has written cannot be measured.
    HiddenFiles,
}

/// The text completes a sentence that starts with "it", as that of an [`Ending`](crate::Ending)
/// does.
impl fmt::Display for Breach {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let limit = match *self {
            Self::Memory(bytes) if cfg!(windows) => {
                return write!(formatter, "passed the limit of {} of memory", ByteSize(bytes));
            }
            Self::Memory(bytes) => format!("{} of memory", ByteSize(bytes)),
            Self::Processes(most) => format!("{most} processes"),
            Self::Threads(most) => format!("{most} threads"),
            Self::Disk(bytes) => format!("{} of files", ByteSize(bytes)),
            Self::Files(most) => format!("{most} files"),
            Self::HiddenFiles => {
                return formatter.write_str("made a folder that is unreadable or nested too deep");
            }
        };
        write!(formatter, "passed the sandbox's limit of {limit}")
    }
}
