//! How much memory a bot holds between games.

use std::time::{Duration, Instant};

use crate::platform::{Pid, system};

/// Measuring costs as much as a quick game, so it waits until the bot has had time to grow: by the
/// CPU time of its first process, or for the sake of its others by the clock.
const CPU_BETWEEN_LOOKS: Duration = Duration::from_millis(10);
const TIME_BETWEEN_LOOKS: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct MemoryGauge {
    bytes: u64,
    /// When it was measured, and the CPU time then.
    measured: Option<(Instant, Duration)>,
}

impl MemoryGauge {
    /// In bytes, for all the processes of `group`. It is 0 where the system does not tell.
    pub fn read(&mut self, group: Pid) -> u64 {
        let cpu = system::cpu_time(group).unwrap_or_default();
        let is_due = |(then, cpu_then): (Instant, Duration)| {
            cpu > cpu_then + CPU_BETWEEN_LOOKS || then.elapsed() > TIME_BETWEEN_LOOKS
        };
        if self.measured.is_none_or(is_due) {
            self.bytes =
                system::members(group).into_iter().filter_map(system::resident_memory).sum();
            self.measured = Some((Instant::now(), cpu));
        }
        self.bytes
    }
}

/// The memory that new processes can have, where the system tells.
pub fn available_memory() -> Option<u64> {
    system::available_memory()
}
