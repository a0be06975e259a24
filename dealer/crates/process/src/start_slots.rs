//! Lets only as many processes start at once as there are cores, so that start-ups do not slow each
//! other past their limit.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use dealer_common::{Monitor, Result, lock, parallel::cores};

use crate::platform::Group;

/// A process that has not been seen computing for this long counts as asleep, and no longer holds
/// up others.
const ASLEEP_AFTER: Duration = Duration::from_millis(400);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct StartSlots {
    starting: Mutex<Starting>,
    freed: Condvar,
}

#[derive(Default)]
struct Starting {
    next_id: u64,
    starts: Vec<Start>,
}

struct Start {
    id: u64,
    /// `None` until the process exists.
    group: Option<Group>,
    last_check: Instant,
    last_busy: Instant,
}

/// Permission to start one process. The slot is freed when this is dropped.
pub struct StartSlot {
    slots: Arc<StartSlots>,
    id: u64,
}

impl StartSlots {
    pub fn wait(self: &Arc<Self>, monitor: &Monitor) -> Result<StartSlot> {
        let most = cores();
        let mut starting = lock(&self.starting);
        loop {
            monitor.check_cancelled()?;
            if starting.starts.iter_mut().map(Start::is_busy).filter(|&busy| busy).count() < most {
                let (id, now) = (starting.next_id, Instant::now());
                starting.next_id += 1;
                starting.starts.push(Start { id, group: None, last_check: now, last_busy: now });
                return Ok(StartSlot { slots: self.clone(), id });
            }
            let waited = self.freed.wait_timeout(starting, POLL_INTERVAL);
            starting = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Start {
    fn is_busy(&mut self) -> bool {
        if self.last_check.elapsed() >= POLL_INTERVAL {
            self.last_check = Instant::now();
            if self.group.as_ref().is_none_or(Group::is_computing) {
                self.last_busy = self.last_check;
            }
        }
        self.last_busy.elapsed() < ASLEEP_AFTER
    }
}

impl StartSlot {
    /// Keeps the slot for as long as `group` computes.
    pub(crate) fn follow(&self, group: &Group) {
        let mut starting = lock(&self.slots.starting);
        if let Some(start) = starting.starts.iter_mut().find(|start| start.id == self.id) {
            start.group = Some(group.clone());
        }
    }

    /// Whether the process that it follows is running, or would be if it had a core.
    pub fn is_computing(&self) -> bool {
        let starting = lock(&self.slots.starting);
        let group =
            starting.starts.iter().find(|it| it.id == self.id).and_then(|it| it.group.clone());
        drop(starting);
        group.is_some_and(|group| group.is_computing())
    }

    /// Lets the next process start.
    pub fn release(&self) {
        lock(&self.slots.starting).starts.retain(|start| start.id != self.id);
        self.slots.freed.notify_one();
    }
}

impl Drop for StartSlot {
    fn drop(&mut self) {
        self.release();
    }
}
