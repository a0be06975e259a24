//! A thread that reads one pipe, so that writing to it never blocks.

use std::{
    io::{self, ErrorKind},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use dealer_common::lock;

use super::{
    Services,
    pipe::{self, Reader},
};

/// How soon the thread notices that it is no longer needed, if the pipe stays open.
const TICK: Duration = Duration::from_millis(200);

type Sink = dyn FnMut(&[u8]) + Send;

/// A pipe that is read in the background until this is dropped.
pub struct Drain(Arc<Source>);

struct Source {
    pipe: Reader,
    /// This is locked from each read until its bytes are passed on, so that the pieces stay in
    /// order.
    sink: Mutex<Box<Sink>>,
}

impl Reader {
    /// Reads in the background. `sink` gets each piece, and an empty one at the end.
    pub fn drain(
        self,
        _services: &Services,
        sink: impl FnMut(&[u8]) + Send + 'static,
    ) -> io::Result<Drain> {
        Drain::start(self, Box::new(sink))
    }
}

impl Drain {
    fn start(pipe: Reader, sink: Box<Sink>) -> io::Result<Self> {
        let source = Arc::new(Source { pipe, sink: Mutex::new(sink) });
        let shared = Arc::downgrade(&source);
        thread::Builder::new().name("drain".into()).spawn(move || {
            while let Some(source) = shared.upgrade()
                && pipe::wait(&source.pipe, None, TICK).is_ok()
                && source.read()
            {}
        })?;
        Ok(Self(source))
    }

    /// Reads what is in the pipe now, without waiting for the thread.
    pub fn catch_up(&self) {
        // Read twice: the read that was already under way returns only the child's first write.
        let _ = self.0.read() && self.0.read();
    }
}

impl Source {
    /// Reads once, and returns whether more output may come.
    fn read(&self) -> bool {
        let (mut sink, mut bytes) = (lock(&self.sink), Vec::new());
        match self.pipe.read(&mut bytes) {
            Ok(length) => {
                sink(&bytes);
                length > 0
            }
            Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
        }
    }
}
