//! Measures, from the scheduler's statistics, how long a bot has had to wait for a core.

use std::{collections::HashMap, time::Duration};

use crate::platform::{
    GroupUsage, Pid,
    system::{self, Schedule},
};

/// An audit covers every thread of every process of a bot, since the first thread may do no work at
/// all.
pub struct Audit {
    group: Pid,
    usage: GroupUsage,
    /// Each thread's scheduler statistics at the last update.
    threads: HashMap<Pid, Schedule>,
    waited: Duration,
    cpu_at_first: Duration,
    cpu: Duration,
    dealer_at_first: Schedule,
    /// The threads that were ready to run when the time was up, and have not run since.
    waiting_threads: Vec<(Pid, Schedule)>,
}

impl Audit {
    /// Returns `None` if the system has no scheduler statistics.
    pub fn begin(group: Pid) -> Option<Self> {
        let dealer_at_first = system::own_schedule()?;
        let mut usage = GroupUsage::of(group);
        usage.refresh();
        let (threads, cpu_at_first) = (schedules(&usage), usage.cpu_time());
        let (waited, cpu, waiting_threads) = Default::default();
        Some(Self {
            group,
            usage,
            threads,
            waited,
            cpu_at_first,
            cpu,
            dealer_at_first,
            waiting_threads,
        })
    }

    pub fn group(&self) -> Pid {
        self.group
    }

    /// Reads the scheduler statistics again.
    pub fn update(&mut self) {
        self.usage.refresh();
        let threads = schedules(&self.usage);
        for (thread, now) in &threads {
            let before = self.threads.get(thread).copied().unwrap_or_default();
            self.waited += now.waited.saturating_sub(before.waited);
        }
        self.threads = threads;
        self.cpu = self.usage.cpu_time().saturating_sub(self.cpu_at_first);
    }

    /// Returns how much of `elapsed`, the time since the audit began, should not be charged to the
    /// bot.
    pub fn credit(&self, elapsed: Duration) -> Duration {
        credit(elapsed, self.waited, self.cpu)
    }

    /// Adds the dealer's own waits for a core. Call it on the thread that began the audit.
    pub fn count_the_dealers_waits(&mut self) {
        let now = system::own_schedule().unwrap_or_default();
        self.waited += now.waited.saturating_sub(self.dealer_at_first.waited);
    }

    /// Records each thread's current statistics, for [`Self::has_open_waits`].
    pub fn snapshot_threads(&mut self) {
        self.waiting_threads =
            self.threads.iter().map(|(&thread, &schedule)| (thread, schedule)).collect();
    }

    /// Whether any thread has been waiting for a core ever since [`Self::snapshot_threads`]. The scheduler
    /// reports a wait only when it ends.
    pub fn has_open_waits(&mut self) -> bool {
        self.waiting_threads.retain(|&(thread, then)| {
            // Read the state before the statistics, so that a thread that has run and gone to sleep
            // since the last update is kept for another check.
            let unchanged = |now: Option<Schedule>| now == Some(then);
            unchanged(self.threads.get(&thread).copied())
                && (system::is_runnable(thread) || !unchanged(system::schedule(thread)))
        });
        !self.waiting_threads.is_empty()
    }
}

fn schedules(usage: &GroupUsage) -> HashMap<Pid, Schedule> {
    let threads = usage.members().flat_map(system::threads);
    threads.filter_map(|thread| Some((thread, system::schedule(thread)?))).collect()
}

/// The time that the bot spent on a CPU is never credited, so it gains nothing from threads that
/// only keep each other waiting.
fn credit(elapsed: Duration, waited: Duration, cpu: Duration) -> Duration {
    waited.min(elapsed.saturating_sub(cpu))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_waits_that_cost_the_bot_cpu_time_are_credited() {
        let millis = Duration::from_millis;
        for (who, waited, cpu, expected) in [
            ("a thinker on a busy machine", 80, 20, 80),
            ("a sleeper", 3, 1, 3),
            ("many threads on one core", 900, 100, 0),
            ("many threads on a busy machine", 900, 60, 40),
        ] {
            assert_eq!(credit(millis(100), millis(waited), millis(cpu)), millis(expected), "{who}");
        }
    }
}
