//! A background thread that reads stderr, answers the sandbox's supervised system calls and ends
//! stray processes. Bots' replies do not pass through it: each worker reads those itself.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use dealer_common::lock;
use mio::{Events, Interest, Poll, Registry, Token, unix::SourceFd};

use super::strays;

const SWEEP_INTERVAL: Duration = Duration::from_millis(200);

/// Its thread starts with the first pipe, and ends soon after this and every [`Drain`] are dropped.
#[derive(Default)]
pub struct Background(Mutex<Option<Arc<Sources>>>);

struct Sources {
    registry: Registry,
    next_token: AtomicUsize,
    by_token: Mutex<BTreeMap<Token, Arc<Source>>>,
}

type Read = dyn FnMut(BorrowedFd) -> io::Result<usize> + Send;

struct Source {
    pipe: OwnedFd,
    read: Mutex<Box<Read>>,
}

/// A pipe that is read in the background until this is dropped.
pub struct Drain {
    sources: Arc<Sources>,
    source: Arc<Source>,
    token: Token,
}

impl Background {
    /// Calls `read` whenever the non-blocking `pipe` has data, until `read` finds its end.
    pub fn drain(
        &self,
        pipe: OwnedFd,
        read: impl FnMut(BorrowedFd) -> io::Result<usize> + Send + 'static,
    ) -> io::Result<Drain> {
        let sources = self.sources()?;
        let token = Token(sources.next_token.fetch_add(1, Ordering::Relaxed));
        let source = Arc::new(Source { pipe, read: Mutex::new(Box::new(read)) });
        lock(&sources.by_token).insert(token, source.clone());
        let drain = Drain { sources, source, token };
        let pipe = drain.source.pipe.as_raw_fd();
        drain.sources.registry.register(&mut SourceFd(&pipe), token, Interest::READABLE)?;
        Ok(drain)
    }

    fn sources(&self) -> io::Result<Arc<Sources>> {
        let mut started = lock(&self.0);
        if let Some(sources) = &*started {
            return Ok(sources.clone());
        }
        let (poll, next_token, by_token) = (Poll::new()?, 0.into(), Mutex::default());
        let sources =
            Arc::new(Sources { registry: poll.registry().try_clone()?, next_token, by_token });
        let shared = Arc::downgrade(&sources);
        thread::Builder::new().name("background".into()).spawn(move || serve(poll, &shared))?;
        Ok(started.insert(sources).clone())
    }
}

fn serve(mut poll: Poll, sources: &Weak<Sources>) {
    let (mut events, mut ready) = (Events::with_capacity(256), BTreeSet::new());
    let mut last_sweep = Instant::now();
    loop {
        let timeout = if ready.is_empty() { SWEEP_INTERVAL } else { Duration::ZERO };
        // An error means that a signal ended the wait early, which is harmless.
        let _ = poll.poll(&mut events, Some(timeout));
        let Some(sources) = sources.upgrade() else { return };
        ready.extend(events.iter().map(|event| event.token()));
        // The poll reports a pipe only once, so it stays in `ready` until it is empty. Each pipe
        // gets one read in turn, so that an endless writer cannot starve the others.
        ready.retain(|token| {
            let source = lock(&sources.by_token).get(token).cloned();
            source.is_some_and(|it| matches!(lock(&it.read)(it.pipe.as_fd()), Ok(1..)))
        });
        if last_sweep.elapsed() >= SWEEP_INTERVAL {
            strays::sweep();
            last_sweep = Instant::now();
        }
    }
}

impl Drain {
    /// Reads what is in the pipe now, without waiting for the background thread.
    pub fn catch_up(&self) {
        // One read empties a pipe; an error means that it was empty.
        let _ = lock(&self.source.read)(self.source.pipe.as_fd());
    }
}

impl Drop for Drain {
    fn drop(&mut self) {
        // This fails only if the pipe was never registered.
        let _ = self.sources.registry.deregister(&mut SourceFd(&self.source.pipe.as_raw_fd()));
        lock(&self.sources.by_token).remove(&self.token);
    }
}
