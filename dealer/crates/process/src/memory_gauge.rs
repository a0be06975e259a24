//! How much memory a bot holds between games.

use std::time::{Duration, Instant};

use crate::platform::{Pid, system};

/// Measuring costs as much as a quick game, so it is repeated only when the bot may have grown:
/// after its first process has used this much CPU time, or, to cover its other processes, after
/// [`TIME_BETWEEN_SAMPLES`].
const CPU_BETWEEN_SAMPLES: Duration = Duration::from_millis(10);
const TIME_BETWEEN_SAMPLES: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct MemoryGauge {
    bytes: u64,
    /// When it was measured, and the CPU time then.
    measured: Option<(Instant, Duration)>,
}

impl MemoryGauge {
    /// Returns the bytes used by all the processes of `group`, or 0 if the system does not report
    /// that.
    pub fn read(&mut self, group: Pid) -> u64 {
        let cpu = system::cpu_time(group).unwrap_or_default();
        let is_due = |(then, cpu_then): (Instant, Duration)| {
            cpu > cpu_then + CPU_BETWEEN_SAMPLES || then.elapsed() > TIME_BETWEEN_SAMPLES
        };
        if self.measured.is_none_or(is_due) {
            self.bytes =
                system::members(group).into_iter().filter_map(system::resident_memory).sum();
            self.measured = Some((Instant::now(), cpu));
        }
        self.bytes
    }
}

/// Returns the memory that is available to new processes, if the system reports it.
pub fn available_memory() -> Option<u64> {
    system::available_memory()
}
