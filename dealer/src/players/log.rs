//! What a bot writes that is not a reply.

use std::{
    io,
    os::fd::{BorrowedFd, OwnedFd},
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use super::lessons;
use crate::{console, journal::LOG_LIMIT, lock, os, text::last_lines};

const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 8;

/// The stderr and chatter of all of one entrant's processes, up to [`LOG_LIMIT`].
pub struct Log {
    name: String,
    text: Mutex<Unsaved>,
    warned: AtomicBool,
}

#[derive(Default)]
struct Unsaved {
    bytes: Vec<u8>,
    ever_kept: usize,
}

impl Log {
    pub fn new(name: &str) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), text: Mutex::default(), warned: false.into() })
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

    /// Whether this entrant has printed chatter.
    pub fn has_chattered(&self) -> bool {
        self.warned.load(Ordering::Relaxed)
    }

    /// Warns once for each entrant.
    pub fn warn_of_chatter(&self, line: &[u8]) {
        if !self.warned.swap(true, Ordering::Relaxed) {
            console::warn(&lessons::chatter_warning(&self.name, line));
        }
    }
}

/// One process's stderr. It is drained in the background, so that writing there never blocks.
pub struct Stderr {
    reader: Arc<Mutex<Reader>>,
    drain: os::Drain,
    /// The folder of the copy that runs. Tracebacks name it, but its author should not edit there.
    home: Option<String>,
}

struct Reader {
    log: Arc<Log>,
    tail: Vec<u8>,
    /// The start of a line that `--verbose` has yet to show.
    untraced: Vec<u8>,
}

impl Reader {
    /// Unbuffered programs write a line in many pieces.
    fn trace(&mut self, bytes: &[u8]) {
        self.untraced.extend_from_slice(bytes);
        let whole = match memchr::memrchr(b'\n', &self.untraced) {
            _ if bytes.is_empty() || self.untraced.len() > TAIL_BYTES => self.untraced.len(),
            last => last.map_or(0, |place| place + 1),
        };
        super::trace(&self.log.name, '!', self.untraced.drain(..whole).as_slice());
    }

    fn read(&mut self, pipe: BorrowedFd) -> io::Result<usize> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 64 * 1024];
        let (bytes, _) = rustix::io::read(pipe, &mut buffer)?;
        if tracing::enabled!(tracing::Level::DEBUG) {
            self.trace(bytes);
        }
        self.log.write(bytes);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        Ok(bytes.len())
    }
}

impl Stderr {
    pub fn drain(pipe: OwnedFd, log: Arc<Log>, home: Option<&Path>) -> io::Result<Self> {
        let home = home.map(|home| format!("{}/", home.display()));
        let reader = Arc::new(Mutex::new(Reader { log, tail: Vec::new(), untraced: Vec::new() }));
        let shared = reader.clone();
        Ok(Self {
            reader,
            home,
            drain: os::Drain::start(pipe, move |pipe| lock(&shared).read(pipe))?,
        })
    }

    /// The last lines so far.
    pub fn last_lines(&self) -> Vec<String> {
        let mut reader = lock(&self.reader);
        // One read empties a pipe; an error means that it was empty.
        let _ = reader.read(self.drain.pipe());
        let tail = String::from_utf8_lossy(&reader.tail);
        let tail = self.home.as_ref().map_or(tail.to_string(), |home| tail.replace(home, ""));
        last_lines(&tail, TAIL_LINES)
    }
}

impl Drop for Stderr {
    fn drop(&mut self) {
        let _ = lock(&self.reader).read(self.drain.pipe());
    }
}
