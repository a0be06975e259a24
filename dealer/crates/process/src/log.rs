//! What a bot writes that is not a reply.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use dealer_common::{LOG_LIMIT, lock};

/// The stderr and the stray stdout lines of all of one entrant's processes, up to [`LOG_LIMIT`].
pub struct Log {
    name: String,
    text: Mutex<Unsaved>,
    warned: AtomicBool,
    starts: Mutex<(u32, Duration)>,
}

#[derive(Default)]
struct Unsaved {
    bytes: Vec<u8>,
    ever_kept: usize,
}

impl Log {
    pub fn new(name: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            starts: Mutex::default(),
            text: Mutex::default(),
            warned: false.into(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn write(&self, bytes: &[u8]) {
        let mut text = lock(&self.text);
        let kept = bytes.len().min(LOG_LIMIT - text.ever_kept);
        text.bytes.extend_from_slice(&bytes[..kept]);
        text.ever_kept += kept;
    }

    /// What has been written since the last call.
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut lock(&self.text).bytes)
    }

    pub fn note_start(&self, took: Duration) {
        let mut starts = lock(&self.starts);
        *starts = (starts.0 + 1, starts.1 + took);
    }

    /// How often this entrant has been started for a game, and how long that took in all.
    pub fn starts(&self) -> (u32, Duration) {
        *lock(&self.starts)
    }

    /// Whether this entrant has printed a line on stdout that is not a reply.
    pub fn has_chattered(&self) -> bool {
        self.warned.load(Ordering::Relaxed)
    }

    /// Records that it printed such a line, and returns whether this is the first time.
    pub fn note_chatter(&self) -> bool {
        !self.warned.swap(true, Ordering::Relaxed)
    }
}
