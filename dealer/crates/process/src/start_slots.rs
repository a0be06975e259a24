//! Lets only as many processes start at once as there are cores, so that start-ups do not slow each
//! other past their limit.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use dealer_common::{Monitor, Result, lock, parallel::cores};

/// A slot expires after this long, since a bot that starts so slowly is probably sleeping.
const SLOT_LIFE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct StartSlots {
    /// When each start in progress began.
    starting: Mutex<Vec<Instant>>,
    freed: Condvar,
}

/// The right to be starting a process, until this is dropped.
pub struct StartSlot {
    slots: Arc<StartSlots>,
    since: Instant,
}

impl StartSlots {
    pub fn wait(self: &Arc<Self>, monitor: &Monitor) -> Result<StartSlot> {
        let most = cores();
        let mut starting = lock(&self.starting);
        loop {
            monitor.check_cancelled()?;
            starting.retain(|since| since.elapsed() < SLOT_LIFE);
            if starting.len() < most {
                let since = Instant::now();
                starting.push(since);
                return Ok(StartSlot { slots: self.clone(), since });
            }
            let waited = self.freed.wait_timeout(starting, SLOT_LIFE / 8);
            starting = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for StartSlot {
    fn drop(&mut self) {
        lock(&self.slots.starting).retain(|&since| since != self.since);
        self.slots.freed.notify_one();
    }
}
