//! Works with files that other programs may have open. Windows does not allow replacing such a
//! file, and its locks block readers as well as writers.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io,
    path::Path,
    thread,
    time::Duration,
};

/// `ERROR_SHARING_VIOLATION` on Windows.
const IN_USE: i32 = 32;
/// A rename is retried, since a virus scanner or search indexer may hold a new file open for a
/// moment.
const RETRIES: u32 = 20;
const RETRY_AFTER: Duration = Duration::from_millis(50);

/// Renames a file or folder. If a program keeps the file `to` open, the error says to close it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(IN_USE))
    };
    let mut result = fs::rename(from, to);
    for _ in 0..RETRIES {
        if !result.as_ref().is_err_and(is_held) {
            break;
        }
        thread::sleep(RETRY_AFTER);
        result = fs::rename(from, to);
    }
    let is_writable = || to.metadata().is_ok_and(|it| it.is_file() && !it.permissions().readonly());
    match result {
        Err(error) if is_held(&error) && is_writable() => Err(io::Error::new(
            io::ErrorKind::ResourceBusy,
            "another program, such as a spreadsheet, has it open; close it there and try again",
        )),
        other => other,
    }
}

/// Opens or creates a file that one dealer writes at a time, and anyone may read. Returns `None` if
/// Windows refuses because another dealer is writing it. Seek to the end before writing.
pub fn open_to_append(path: &Path) -> io::Result<Option<File>> {
    let mut options = OpenOptions::new();
    // On Windows a file that is open for appending cannot be truncated.
    options.create(true).read(true).write(true).append(!cfg!(windows));
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
    }
    match options.open(path) {
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(IN_USE) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Locks a file from [`open_to_append`]. On Windows, opening it has already excluded other writers.
pub fn keep_other_writers_out(file: &File) -> Result<(), TryLockError> {
    if cfg!(windows) { Ok(()) } else { file.try_lock() }
}
