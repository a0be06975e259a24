//! A blocking read that gives up after a few milliseconds.
//!
//! Nearly every reply comes at once, and a `poll` before each `read` would cost a tenth of a round
//! trip. So the thread just reads, and another interrupts it with a signal if that takes long.

use std::{
    os::fd::BorrowedFd,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use dealer_common::lock;
use rustix::buffer::spare_capacity;

/// A read is interrupted at the second tick that finds it waiting.
const TICK: Duration = Duration::from_millis(5);
/// Ignored by default, so a stray one harms nobody.
const SIGNAL: libc::c_int = libc::SIGURG;

struct Reader {
    /// A `pthread_t`, which on some systems is a pointer.
    thread: usize,
    /// While it reads: whether a tick has found it doing so.
    waiting: Mutex<Option<bool>>,
}

/// `None` until the ticking thread has started.
static READERS: Mutex<Option<Vec<Weak<Reader>>>> = Mutex::new(None);

thread_local! {
    static READER: Option<Arc<Reader>> = enlist();
}

/// Reads from a blocking pipe into the spare room of `buffer`, or fails with `INTR` after 5 to 10 ms.
pub fn read_briefly(pipe: BorrowedFd, buffer: &mut Vec<u8>) -> rustix::io::Result<usize> {
    READER.with(|reader| {
        let reader = reader.as_ref().ok_or(rustix::io::Errno::NOMEM)?;
        *lock(&reader.waiting) = Some(false);
        let read = rustix::io::read(pipe, spare_capacity(buffer));
        *lock(&reader.waiting) = None;
        read
    })
}

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// Installs a handler for SIGURG. That concerns the whole process, so only its `main` may call
/// this. Without it, each read is preceded by a `poll`.
#[allow(unsafe_code, clippy::disallowed_methods)]
pub fn enable() {
    extern "C" fn wake(_signal: libc::c_int) {}

    // SAFETY: all zeroes is a valid `sigaction` (without SA_RESTART, so that a read is interrupted),
    // the pointer is to a local, and the handler does nothing.
    let installed = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = wake as extern "C" fn(libc::c_int) as libc::sighandler_t;
        libc::sigaction(SIGNAL, &action, std::ptr::null_mut()) == 0
    };
    IS_ENABLED.store(installed, Ordering::Relaxed);
}

pub fn is_enabled() -> bool {
    IS_ENABLED.load(Ordering::Relaxed)
}

#[allow(unsafe_code)]
fn enlist() -> Option<Arc<Reader>> {
    // SAFETY: all zeroes is a valid `sigset_t`, and the pointers are to a local.
    let thread = unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut signals, SIGNAL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
        libc::pthread_self() as usize
    };
    let mut readers = lock(&READERS);
    if readers.is_none() {
        thread::Builder::new().name("alarm".into()).spawn(tick).ok()?;
    }
    let reader = Arc::new(Reader { thread, waiting: Mutex::new(None) });
    readers.get_or_insert_default().push(Arc::downgrade(&reader));
    Some(reader)
}

fn tick() {
    loop {
        thread::sleep(TICK);
        let mut readers = lock(&READERS);
        readers
            .get_or_insert_default()
            .retain(|reader| reader.upgrade().inspect(|it| it.check()).is_some());
    }
}

impl Reader {
    #[allow(unsafe_code)]
    fn check(&self) {
        let mut waiting = lock(&self.waiting);
        if waiting.as_mut().is_some_and(|was_found| std::mem::replace(was_found, true)) {
            // SAFETY: the thread is alive, since it cannot leave `read_briefly` without this lock.
            unsafe { libc::pthread_kill(self.thread as libc::pthread_t, SIGNAL) };
        }
    }
}
