//! A handle on a child's process group that other threads can share.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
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

/// Follows a group's processes, at little cost while they sleep.
pub struct GroupUsage {
    group: Pid,
    /// Each with its CPU time at the last count.
    members: Vec<(Pid, Option<Duration>)>,
}

impl GroupUsage {
    pub fn of(group: Pid) -> Self {
        Self { group, members: Vec::new() }
    }

    /// Lists the members again and returns true. If no member has run, nothing can have changed, so
    /// it returns false at once.
    pub fn refresh(&mut self) -> bool {
        let slept = |&(member, cpu): &(Pid, _)| system::cpu_time(member) == cpu;
        if !self.members.is_empty() && self.members.iter().all(slept) {
            return false;
        }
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
