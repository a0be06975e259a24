//! What the command needs of its terminal, beyond the standard library.

use std::{
    fs::File,
    io::{self, Stdin},
    os::{fd::AsRawFd, unix::process::CommandExt},
    process::Command,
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

/// Waits up to `timeout`, which is below a second. Nothing is buffered, so that typing ahead can be
/// discarded.
pub fn read_byte(stdin: &Stdin, timeout: Duration) -> io::Result<Typed> {
    let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos().into() };
    let mut byte = [0];
    let read = match poll(&mut [PollFd::new(stdin, PollFlags::IN)], Some(&timeout)) {
        Ok(0) => Err(Errno::AGAIN),
        ready => ready.and_then(|_| rustix::io::read(stdin, &mut byte)),
    };
    match read {
        Err(Errno::INTR | Errno::AGAIN) => Ok(Typed::NothingYet),
        // The last two mean that the terminal has gone, or that there never was any input.
        Ok(0) | Err(Errno::IO | Errno::BADF) => Ok(Typed::End),
        Ok(_) => Ok(Typed::Byte(byte[0])),
        Err(error) => Err(error.into()),
    }
}

/// Drops what has been typed but not read. Piped input is kept, since the call fails on a pipe.
pub fn discard_typed(stdin: &Stdin) {
    let _ = tcflush(stdin, QueueSelector::IFlush);
}

/// The keyboard, whatever stdin is.
pub fn open_keyboard() -> io::Result<File> {
    File::open("/dev/tty")
}

/// Keeps `file` open in the program that [`hand_over`] starts, and gives its path there.
pub fn share_with_successor(file: &File) -> io::Result<String> {
    fcntl_setfd(file, FdFlags::empty())?;
    Ok(format!("/dev/fd/{}", file.as_raw_fd()))
}

/// Replaces this process with `command`. It returns only if that fails.
pub fn hand_over(command: &mut Command) -> io::Error {
    command.exec()
}

/// Whether SIGHUP is ignored, as it is under `nohup`.
#[allow(unsafe_code, clippy::disallowed_methods)]
pub fn hangup_is_ignored() -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with a null new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
