//! The processes of a bot's group, and the CPU time that they have used.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::system;

/// Listing a JVM's processes costs as much as a quick game. So if no process or thread has been
/// started on the host, the list is reused until the group has used this much CPU time or
/// [`TIME_BETWEEN_SAMPLES`] has passed. A bot can fill little memory or disk in so little CPU time.
const CPU_BETWEEN_SAMPLES: Duration = Duration::from_millis(10);
const TIME_BETWEEN_SAMPLES: Duration = Duration::from_secs(1);

/// Tracks a group's processes. It is cheap while they are mostly idle.
pub struct GroupUsage {
    group: Pid,
    /// Each process, with its CPU time when the group was last listed.
    members: Vec<(Pid, Option<Duration>)>,
    counted: Instant,
    /// The id of the host's newest process at each of the last two listings. One is not enough,
    /// since a process gets its id a moment before it appears in /proc.
    newest: [Option<Pid>; 2],
}

impl GroupUsage {
    pub fn of(group: Pid) -> Self {
        Self { group, members: Vec::new(), counted: Instant::now(), newest: [None; 2] }
    }

    /// Lists the members again if they may have changed, and returns whether it did.
    pub fn refresh(&mut self) -> bool {
        let used_by =
            |&(member, cpu): &(Pid, Option<Duration>)| match (system::cpu_time(member), cpu) {
                (None, None) => Some(Duration::ZERO),
                (now, then) => now?.checked_sub(then?),
            };
        let used: Option<Duration> = self.members.iter().map(used_by).sum();
        if !self.members.is_empty() && used == Some(Duration::ZERO) {
            return false;
        }
        let newest = system::newest_process();
        if newest.is_some()
            && self.newest == [newest; 2]
            && used.is_some_and(|used| used < CPU_BETWEEN_SAMPLES)
            && self.counted.elapsed() < TIME_BETWEEN_SAMPLES
        {
            return false;
        }
        (self.newest, self.counted) = ([self.newest[1], newest], Instant::now());
        // Read the CPU times before the walk, so that a member that forks during it counts as
        // having run at the next refresh.
        let before: Vec<_> = self.members().map(|one| (one, system::cpu_time(one))).collect();
        let timed = |member| before.iter().find(|(one, _)| *one == member).copied();
        let members = system::members(self.group).into_iter();
        self.members =
            members.map(|one| timed(one).unwrap_or((one, Some(Duration::MAX)))).collect();
        true
    }

    pub fn members(&self) -> impl Iterator<Item = Pid> {
        self.members.iter().map(|&(member, _)| member)
    }

    /// What the members, and the children that they have waited for, have used so far.
    pub fn cpu_time(&self) -> Duration {
        let total =
            |one| system::cpu_time(one).unwrap_or_default() + system::cpu_time_of_reaped(one);
        self.members().map(total).sum()
    }
}
