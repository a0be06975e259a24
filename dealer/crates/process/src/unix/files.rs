//! Run bits, links and owners of files.

use std::{
    fs::{DirBuilder, File, OpenOptions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use rustix::{fs::Access, process::geteuid};

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// Opens a regular file. It neither follows a link nor waits for the other end of a pipe.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = OpenOptions::new().read(true).custom_flags(flags).open(path)?;
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"))
    }
}

/// Creates or empties a file.
pub fn create(path: &Path, executable: bool) -> io::Result<File> {
    let mode = if executable { 0o755 } else { 0o644 };
    OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(path)
}

pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Makes a folder, and those on the way to it, for this user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Whether `path` belongs to this user, and nobody else may use it.
pub fn is_private(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.uid() == geteuid().as_raw() && it.mode() & 0o077 == 0)
}

/// An id for this user that can be part of a file name.
pub fn user_id() -> String {
    geteuid().as_raw().to_string()
}

/// Text that stays the same when a file or folder is renamed, and that no copy of it has.
pub fn identity(path: &Path) -> io::Result<String> {
    // The device is left out, since each machine numbers a network file system differently.
    path.metadata().map(|it| format!("{} {:?}", it.ino(), it.created().ok()))
}

/// Whether an open file has since been removed.
pub fn is_removed(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.nlink() == 0)
}

/// Where programs keep this user's caches.
pub fn cache_home() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".cache"))
}
