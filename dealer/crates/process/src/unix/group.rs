//! A handle on a child's process group that other threads can share.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use dealer_common::lock;
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::system;

/// A process group. The handle can safely outlive the child: once the id could be reused by an
/// unrelated process, no more signals are sent.
#[derive(Clone)]
pub struct Group {
    id: Pid,
    is_ours: Arc<Mutex<bool>>,
}

impl Group {
    pub(super) fn led_by(id: Pid) -> Self {
        Self { id, is_ours: Arc::new(Mutex::new(true)) }
    }

    pub fn id(&self) -> Pid {
        self.id
    }

    pub fn signal(&self, signal: Signal) {
        let is_ours = lock(&self.is_ours);
        if *is_ours {
            // This fails only where there is nothing left to signal.
            let _ = kill_process_group(self.id, signal);
        }
    }

    pub fn suspend(&self) {
        self.signal(Signal::STOP);
    }

    pub fn resume(&self) {
        self.signal(Signal::CONT);
    }

    pub fn has_members(&self) -> bool {
        test_kill_process_group(self.id).is_ok()
    }

    /// Whether any of its threads is running, or would be if it had a core.
    pub fn is_computing(&self) -> bool {
        system::members(self.id).into_iter().flat_map(system::threads).any(system::is_runnable)
    }

    /// Kills the group. Call it before the group's leader is reaped.
    pub(super) fn kill(&self) {
        self.signal(Signal::KILL);
        *lock(&self.is_ours) = false;
    }
}

/// Listing a JVM's processes costs as much as a quick game. So while no process or thread has been
/// started, it waits until the group has used this much CPU time, in which little memory or disk can
/// be filled, or until this much time has passed.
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
