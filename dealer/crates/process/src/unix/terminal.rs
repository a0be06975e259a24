//! What the command needs of its terminal, beyond the standard library.

use std::{
    fs::File,
    io::{self, Seek, Stdin, Write},
    os::{fd::AsRawFd, unix::process::CommandExt},
    process::{Command, ExitStatus},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::{Errno, FdFlags, fcntl_setfd},
    termios::{QueueSelector, tcflush},
};

pub enum Typed {
    Byte(u8),
    NothingYet,
    End,
}

/// Reads one byte, waiting up to `timeout`, which must be under a second. Nothing is buffered, so
/// that typing ahead can be discarded.
pub fn read_byte(stdin: &Stdin, timeout: Duration) -> io::Result<Typed> {
    let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos().into() };
    let mut byte = [0];
    let read = match poll(&mut [PollFd::new(stdin, PollFlags::IN)], Some(&timeout)) {
        Ok(0) => Err(Errno::AGAIN),
        ready => ready.and_then(|_| rustix::io::read(stdin, &mut byte)),
    };
    match read {
        Err(Errno::INTR | Errno::AGAIN) => Ok(Typed::NothingYet),
        // `EIO` means that the terminal has gone, and `EBADF` that stdin was never open.
        Ok(0) | Err(Errno::IO | Errno::BADF) => Ok(Typed::End),
        Ok(_) => Ok(Typed::Byte(byte[0])),
        Err(error) => Err(error.into()),
    }
}

/// Drops what has been typed but not read. Piped input is kept, since the call fails on a pipe.
pub fn discard_typed(stdin: &Stdin) {
    let _ = tcflush(stdin, QueueSelector::IFlush);
}

/// Whether the screen obeys escape sequences.
pub fn obeys_escapes() -> bool {
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Opens the terminal for reading, even if stdin is redirected.
pub fn open_keyboard() -> io::Result<File> {
    File::open("/dev/tty")
}

/// A temporary file for the program that [`hand_over`] starts. It has no name on disk, since the
/// dealer is no longer there to delete it.
pub struct SharedFile(File);

impl SharedFile {
    pub fn new(contents: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(contents).and_then(|()| file.rewind())?;
        fcntl_setfd(&file, FdFlags::empty())?;
        Ok(Self(file))
    }

    pub fn path(&self) -> String {
        format!("/dev/fd/{}", self.0.as_raw_fd())
    }
}

/// Replaces this process with `command`. It returns only if that fails.
pub fn hand_over(command: &mut Command) -> io::Result<ExitStatus> {
    Err(command.exec())
}

/// Sets `flag` when a signal asks the dealer to stop. Only `main` may call this, since signal
/// handlers apply to the whole process.
pub fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    // Under `nohup` a hangup must stay ignored.
    let hangup = (!hangup_is_ignored()).then_some(libc::SIGHUP);
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

#[allow(unsafe_code, clippy::disallowed_methods)]
fn hangup_is_ignored() -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with a null new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
