//! What `dealer feed` shows.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use dealer_common::{
    LOG_LIMIT, Monitor, Result, lock,
    text::{excerpt, printable},
};
use dealer_process::Log;

/// The most bytes of a line that are shown.
const MAX_SHOWN_BYTES: usize = 2000;

/// Receives the text of a conversation as it happens. An error ends the conversation.
pub type Print<'a> = &'a (dyn Fn(&str) -> Result<()> + Sync);

/// Shows the messages and replies, interleaved with everything else that the bot prints.
pub struct Screen<'a> {
    log: &'a Log,
    monitor: &'a Monitor,
    print: Print<'a>,
    unfinished: Mutex<Vec<u8>>,
    /// The bytes taken from the log so far.
    taken: AtomicUsize,
}

impl<'a> Screen<'a> {
    pub fn new(log: &'a Log, monitor: &'a Monitor, print: Print<'a>) -> Self {
        Self { log, monitor, print, unfinished: Mutex::default(), taken: 0.into() }
    }

    pub fn show(&self, mark: char, line: &str) -> Result<()> {
        self.catch_up()?;
        (self.print)(&format!("{mark} {}\n", excerpt(line.trim_end().as_bytes(), MAX_SHOWN_BYTES)))
    }

    pub fn catch_up(&self) -> Result<()> {
        let mut text = lock(&self.unfinished);
        let fresh = self.log.take();
        let earlier = self.taken.fetch_add(fresh.len(), Ordering::Relaxed);
        if earlier < LOG_LIMIT && earlier + fresh.len() >= LOG_LIMIT {
            self.monitor.warn("the bot prints too much for all of it to be shown; use --save");
        }
        text.extend(fresh);
        let whole = memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1);
        let lines: Vec<u8> = text.drain(..whole).collect();
        let marked = |line| format!("! {}\n", printable(line));
        (self.print)(&String::from_utf8_lossy(&lines).lines().map(marked).collect::<String>())
    }

    pub fn finish(&self) -> Result<()> {
        self.catch_up()?;
        let rest =
            String::from_utf8_lossy(&std::mem::take(&mut *lock(&self.unfinished))).into_owned();
        if rest.is_empty() { Ok(()) } else { self.show('!', &rest) }
    }
}
