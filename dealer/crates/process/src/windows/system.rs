//! Windows does not say how long a thread has waited for a core. So no wait is credited, and no bot
//! is suspended between its turns. Nor are the host's other limits looked up.

use std::{path::Path, time::Duration};

use crate::shortage::Headroom;

pub type Pid = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub ran: Duration,
    pub waited: Duration,
}

pub struct GroupUsage;

impl GroupUsage {
    pub fn of(_group: Pid) -> Self {
        Self
    }

    pub fn refresh(&mut self) -> bool {
        false
    }

    pub fn members(&self) -> impl Iterator<Item = Pid> {
        std::iter::empty()
    }

    pub fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }
}

pub fn threads(_process: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn schedule(_thread: Pid) -> Option<Schedule> {
    None
}

pub fn own_schedule() -> Option<Schedule> {
    None
}

pub fn is_runnable(_thread: Pid) -> bool {
    false
}

pub fn members(_group: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn cpu_time(_process: Pid) -> Option<Duration> {
    None
}

pub fn resident_memory(_process: Pid) -> Option<u64> {
    None
}

pub fn available_memory() -> Option<u64> {
    None
}

pub fn memory_kills() -> u64 {
    0
}

pub fn headroom(_folder: &Path) -> Headroom {
    Headroom::default()
}
