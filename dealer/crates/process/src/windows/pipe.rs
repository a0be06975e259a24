//! The dealer's ends of a child's pipes. Neither kind blocks: each fails with `WouldBlock` instead.
//!
//! Windows cannot poll a pipe. So these are named pipes on which a read or a write goes on in the
//! background ("overlapped"), and sets an event when it is done. The child's ends are ordinary.

#![allow(unsafe_code)]

use std::{
    cell::UnsafeCell,
    fs::{File, OpenOptions},
    io,
    os::windows::{
        fs::OpenOptionsExt,
        io::{AsRawHandle, OwnedHandle},
    },
    ptr::{null, null_mut},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use dealer_common::lock;
use windows_sys::Win32::{
    Foundation::{
        ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, GENERIC_READ, GENERIC_WRITE, HANDLE, WAIT_FAILED,
    },
    Storage::FileSystem::{
        FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES,
        FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_DUPLEX, PIPE_ACCESS_INBOUND, ReadFile, WriteFile,
    },
    System::{
        IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED},
        Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS},
        Threading::{CreateEventW, WaitForMultipleObjects},
    },
};

use super::{check, own};
use crate::platform::Pipes;

/// What a pipe holds, and the most that one transfer moves.
const CAPACITY: usize = 64 * 1024;

pub struct Reader(Mutex<Transfer>);

pub struct Writer(Mutex<Transfer>);

/// Windows cannot tell whether a child has read its input, so no probe exists.
pub enum InputProbe {}

/// One end of a pipe, with at most one read or write under way.
struct Transfer {
    pipe: OwnedHandle,
    done: OwnedHandle,
    /// The system uses this and `buffer` while a transfer is under way, so both are on the heap,
    /// where they do not move.
    overlapped: Box<UnsafeCell<OVERLAPPED>>,
    buffer: Vec<u8>,
    state: State,
}

enum State {
    Idle,
    UnderWay,
    /// The transfer's result, which has not yet been returned to the caller.
    Finished(io::Result<usize>),
}

// SAFETY: the only pointer in `overlapped` is the handle `done`, which any thread may use.
unsafe impl Send for Transfer {}

/// Makes a child's three pipes. Returns the dealer's ends, and the child's stdin, stdout and
/// stderr.
pub(super) fn for_child() -> io::Result<(Pipes, [File; 3])> {
    // Runtimes such as Node.js read and set the attributes of their pipes.
    let (input, output) =
        (GENERIC_READ | FILE_WRITE_ATTRIBUTES, GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    let (stdin, its_stdin) = Transfer::open(PIPE_ACCESS_DUPLEX, input)?;
    let (stdout, its_stdout) = Transfer::open(PIPE_ACCESS_INBOUND, output)?;
    let (stderr, its_stderr) = Transfer::open(PIPE_ACCESS_INBOUND, output)?;
    let pipes = Pipes {
        stdin: Writer(stdin.into()),
        stdout: Reader(stdout.into()),
        stderr: Reader(stderr.into()),
    };
    Ok((pipes, [its_stdin, its_stdout, its_stderr]))
}

impl Transfer {
    /// A new pipe, and its other end.
    fn open(direction: u32, other_access: u32) -> io::Result<(Self, File)> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let name = format!(r"\\.\pipe\dealer-{}-{number}", std::process::id());
        let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
        // The pipe has a single instance, which must be the first, so that no other program can be
        // at the other end.
        let mode = direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let (kind, size) = (PIPE_REJECT_REMOTE_CLIENTS, CAPACITY as u32);
        // SAFETY: `wide` ends in a NUL, the other pointers may be null, and both handles are new.
        let (pipe, done) = unsafe {
            let pipe = own(CreateNamedPipeW(wide.as_ptr(), mode, kind, 1, size, size, 0, null()))?;
            (pipe, own(CreateEventW(null(), 1, 0, null()))?)
        };
        let other = OpenOptions::new().access_mode(other_access).open(name)?;
        let (overlapped, buffer) = (Box::default(), vec![0; CAPACITY]);
        Ok((Self { pipe, done, overlapped, buffer, state: State::Idle }, other))
    }

    /// Starts to write `bytes`, or to read if there are none. It does nothing while an earlier
    /// transfer is under way or its result has not been collected.
    fn start(&mut self, bytes: Option<&[u8]>) {
        if !matches!(self.state, State::Idle) {
            return;
        }
        *self.overlapped.get_mut() =
            OVERLAPPED { hEvent: self.done.as_raw_handle(), ..OVERLAPPED::default() };
        let length = bytes.map_or(CAPACITY, |bytes| bytes.len().min(CAPACITY));
        if let Some(bytes) = bytes {
            self.buffer[..length].copy_from_slice(&bytes[..length]);
        }
        let (pipe, overlapped) = (self.pipe.as_raw_handle(), self.overlapped.get());
        let (buffer, length) = (self.buffer.as_mut_ptr(), length as u32);
        // SAFETY: the buffer has `length` bytes. Neither it nor `overlapped` is touched or freed
        // while the state is `UnderWay`.
        let started = check(unsafe {
            match bytes {
                Some(_) => WriteFile(pipe, buffer, length, null_mut(), overlapped),
                None => ReadFile(pipe, buffer, length, null_mut(), overlapped),
            }
        });
        self.state = match started {
            Err(error) if !has_code(&error, ERROR_IO_PENDING) => State::Finished(Err(error)),
            _ => State::UnderWay,
        };
    }

    /// The event to wait for, or `None` if no transfer is under way any more.
    fn pending(&mut self) -> Option<HANDLE> {
        if matches!(self.state, State::UnderWay) {
            let (pipe, mut moved) = (self.pipe.as_raw_handle(), 0);
            // SAFETY: `overlapped` belongs to the transfer under way on this pipe.
            match check(unsafe { GetOverlappedResult(pipe, self.overlapped.get(), &mut moved, 0) })
            {
                Err(error) if has_code(&error, ERROR_IO_INCOMPLETE) => {
                    return Some(self.done.as_raw_handle());
                }
                result => self.state = State::Finished(result.map(|()| moved as usize)),
            }
        }
        None
    }

    /// Starts a transfer if need be, and gives its result if it has finished.
    fn advance(&mut self, bytes: Option<&[u8]>) -> io::Result<usize> {
        self.start(bytes);
        if self.pending().is_none()
            && let State::Finished(result) = std::mem::replace(&mut self.state, State::Idle)
        {
            return result;
        }
        Err(io::ErrorKind::WouldBlock.into())
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        if matches!(self.state, State::UnderWay) {
            let (pipe, overlapped) = (self.pipe.as_raw_handle(), self.overlapped.get());
            // SAFETY: as in `pending`. The second call waits until the system has let go of the
            // buffer.
            unsafe {
                CancelIoEx(pipe, overlapped);
                GetOverlappedResult(pipe, overlapped, &mut 0, 1);
            }
        }
    }
}

fn has_code(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}

impl Reader {
    /// Appends to `buffer`. Returns 0 at the end of the output.
    pub fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut transfer = lock(&self.0);
        match transfer.advance(None) {
            // The child made a write of zero bytes, which does not mean the end of its output.
            Ok(0) => Err(io::ErrorKind::Interrupted.into()),
            Ok(length) => {
                buffer.extend_from_slice(&transfer.buffer[..length]);
                Ok(length)
            }
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(0),
            Err(error) => Err(error),
        }
    }

    /// The event to wait for, or `None` if a read would not block.
    fn pending(&self) -> Option<HANDLE> {
        let mut transfer = lock(&self.0);
        transfer.start(None);
        transfer.pending()
    }
}

impl Writer {
    /// After `WouldBlock`, the next call must begin with the same bytes.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        Ok(lock(&self.0).advance(Some(bytes))?.min(bytes.len()))
    }

    pub fn probe(&self) -> Option<InputProbe> {
        None
    }

    fn pending(&self) -> Option<HANDLE> {
        lock(&self.0).pending()
    }
}

impl InputProbe {
    pub fn is_drained(&self) -> bool {
        match *self {}
    }
}

/// Waits, and says whether `reader` and `writer` are ready.
pub fn wait(
    reader: &Reader,
    writer: Option<&Writer>,
    timeout: Duration,
) -> io::Result<(bool, bool)> {
    wait_for_events([reader.pending()].into_iter().chain(writer.map(Writer::pending)), timeout)?;
    Ok((reader.pending().is_none(), writer.is_some_and(|writer| writer.pending().is_none())))
}

/// Waits until one of `readers` is ready.
pub fn wait_for_any(readers: &[Reader], timeout: Duration) -> io::Result<()> {
    if readers.is_empty() {
        std::thread::sleep(timeout);
        return Ok(());
    }
    wait_for_events(readers.iter().map(Reader::pending), timeout)
}

/// Waits for any of the events. It returns at once if one is `None`, which means that its pipe is
/// ready.
fn wait_for_events(
    events: impl Iterator<Item = Option<HANDLE>>,
    timeout: Duration,
) -> io::Result<()> {
    let Some(events) = events.collect::<Option<Vec<_>>>() else { return Ok(()) };
    let millis = timeout.as_micros().div_ceil(1000) as u32;
    // SAFETY: the count is that of `events`, which stay open while their pipes are borrowed.
    match unsafe { WaitForMultipleObjects(events.len() as u32, events.as_ptr(), 0, millis) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
