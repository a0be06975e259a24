//! What the command needs of its console, beyond the standard library.

use std::{
    collections::VecDeque,
    fs::{File, OpenOptions},
    io::{self, IsTerminal, Read, Stdin, Write},
    os::windows::io::{AsRawHandle, RawHandle},
    process::{Command, ExitStatus},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use dealer_common::lock;
use tempfile::{NamedTempFile, TempPath};
use windows_sys::Win32::System::Console::{
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, FlushConsoleInputBuffer, GetConsoleMode,
    SetConsoleCtrlHandler, SetConsoleMode,
};

pub enum Typed {
    Byte(u8),
    NothingYet,
    End,
}

/// Each read is done on a thread, since a read of a console cannot be given a timeout.
struct Keyboard {
    unread: VecDeque<u8>,
    reading: Option<Receiver<io::Result<Vec<u8>>>>,
}

static KEYBOARD: Mutex<Keyboard> = Mutex::new(Keyboard { unread: VecDeque::new(), reading: None });

/// Waits up to `timeout`.
pub fn read_byte(_stdin: &Stdin, timeout: Duration) -> io::Result<Typed> {
    let mut keyboard = lock(&KEYBOARD);
    if keyboard.unread.is_empty() {
        let reading = keyboard.reading.take().map_or_else(start_reading, Ok)?;
        let Ok(bytes) = reading.recv_timeout(timeout) else {
            keyboard.reading = Some(reading);
            return Ok(Typed::NothingYet);
        };
        keyboard.unread.extend(bytes?);
    }
    Ok(keyboard.unread.pop_front().map_or(Typed::End, Typed::Byte))
}

// The reading thread cannot borrow the caller's handle on stdin, so it opens its own.
#[allow(clippy::disallowed_methods)]
fn start_reading() -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().name("keyboard".into()).spawn(move || {
        // This is larger than the buffer of `Stdin`, so that no input is left in that buffer.
        let mut bytes = vec![0; 64 * 1024];
        sender.send(io::stdin().read(&mut bytes).map(|length| bytes[..length].to_vec()))
    })?;
    Ok(receiver)
}

/// Drops what has been typed but not read. Piped input is kept.
#[allow(unsafe_code)]
pub fn discard_typed(stdin: &Stdin) {
    if stdin.is_terminal() {
        lock(&KEYBOARD).unread.clear();
        // SAFETY: the call takes only a handle, and a bad one is only an error.
        unsafe { FlushConsoleInputBuffer(stdin.as_raw_handle()) };
    }
}

/// Whether the screen obeys escape sequences. This switches them on, which a classic console needs.
#[allow(unsafe_code)]
pub fn obeys_escapes() -> bool {
    let Ok(screen) = OpenOptions::new().read(true).write(true).open("CONOUT$") else { return true };
    let (screen, mut mode): (RawHandle, _) = (screen.as_raw_handle(), 0);
    // SAFETY: the handle is open, and `mode` is valid for the write.
    unsafe {
        GetConsoleMode(screen, &mut mode) != 0
            && SetConsoleMode(screen, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0
    }
}

/// Opens the console for reading, even if stdin is redirected.
pub fn open_keyboard() -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open("CONIN$")
}

/// A temporary file for the program that [`hand_over`] starts.
pub struct SharedFile(TempPath);

impl SharedFile {
    pub fn new(contents: &[u8]) -> io::Result<Self> {
        let mut file = NamedTempFile::new()?;
        file.write_all(contents)?;
        Ok(Self(file.into_temp_path()))
    }

    pub fn path(&self) -> String {
        self.0.to_string_lossy().into_owned()
    }
}

/// Runs `command` and waits for it. The dealer ignores Ctrl-C from now on, so that only the command
/// acts on it.
#[allow(unsafe_code)]
pub fn hand_over(command: &mut Command) -> io::Result<ExitStatus> {
    extern "system" fn ignore(_event: u32) -> i32 {
        1
    }
    // SAFETY: the handler does nothing. Unlike the flag for ignoring Ctrl-C, it is not inherited.
    unsafe { SetConsoleCtrlHandler(Some(ignore), 1) };
    command.status()
}

/// Sets `flag` on Ctrl-C or Ctrl-Break, or when the window is closed. Only `main` may call this,
/// since the handler applies to the whole process.
#[allow(unsafe_code)]
pub fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    extern "system" fn interrupt(_event: u32) -> i32 {
        FLAG.get().inspect(|flag| flag.store(true, Ordering::SeqCst));
        // If the window is closing, Windows ends the dealer as soon as this handler returns. It
        // runs on its own thread, so wait here while the dealer stops.
        thread::sleep(Duration::from_secs(2));
        1
    }
    FLAG.get_or_init(|| flag.clone());
    // SAFETY: the handler only touches an atomic, on a thread that Windows makes for it.
    super::check(unsafe { SetConsoleCtrlHandler(Some(interrupt), 1) })
}
