//! The processes of a bot's group, and the CPU time that they have used.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::system;

/// Listing a JVM's processes costs as much as a quick game. So while no process or thread has been
/// started, the next listing waits until the group has used this much CPU time, in which little
/// memory or disk can be filled, or until this much time has passed.
const CPU_BETWEEN_LOOKS: Duration = Duration::from_millis(10);
const TIME_BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// Follows a group's processes, at little cost while they do little.
pub struct GroupUsage {
    group: Pid,
    /// Each with its CPU time at the last count.
    members: Vec<(Pid, Option<Duration>)>,
    counted: Instant,
    /// The host's newest process at the last two counts. One count is not enough, since a process
    /// gets its id a moment before it is listed.
    newest: [Option<Pid>; 2],
}

impl GroupUsage {
    pub fn of(group: Pid) -> Self {
        Self { group, members: Vec::new(), counted: Instant::now(), newest: [None; 2] }
    }

    /// Lists the members again and returns true, unless little or nothing can have changed.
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
            && used.is_some_and(|used| used < CPU_BETWEEN_LOOKS)
            && self.counted.elapsed() < TIME_BETWEEN_LOOKS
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
