//! What `dealer feed` shows.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;

use crate::{
    console,
    journal::LOG_LIMIT,
    lock,
    players::Log,
    text::{excerpt, printable},
};

/// The most bytes of a line that are shown.
const SHOWN: usize = 2000;

/// Shows the conversation, with all else that the bot writes in its place.
pub struct Screen<'a> {
    log: &'a Log,
    unfinished: Mutex<Vec<u8>>,
    /// The bytes taken from the log so far.
    taken: AtomicUsize,
}

impl<'a> Screen<'a> {
    pub fn new(log: &'a Log) -> Self {
        Self { log, unfinished: Mutex::default(), taken: 0.into() }
    }

    pub fn show(&self, mark: char, line: &str) -> Result<()> {
        self.catch_up()?;
        console::print(&format!("{mark} {}\n", excerpt(line.trim_end().as_bytes(), SHOWN)))
    }

    pub fn catch_up(&self) -> Result<()> {
        let mut text = lock(&self.unfinished);
        let news = self.log.take();
        let earlier = self.taken.fetch_add(news.len(), Ordering::Relaxed);
        if earlier < LOG_LIMIT && earlier + news.len() >= LOG_LIMIT {
            console::warn("the bot prints too much for all of it to be shown; use --save");
        }
        text.extend(news);
        let whole = memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1);
        let lines: Vec<u8> = text.drain(..whole).collect();
        let marked = |line| format!("! {}\n", printable(line));
        console::print(&String::from_utf8_lossy(&lines).lines().map(marked).collect::<String>())
    }

    pub fn finish(&self) -> Result<()> {
        self.catch_up()?;
        let rest =
            String::from_utf8_lossy(&std::mem::take(&mut *lock(&self.unfinished))).into_owned();
        if rest.is_empty() { Ok(()) } else { self.show('!', &rest) }
    }
}
