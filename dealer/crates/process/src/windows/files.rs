//! Links and owners of files. Windows has no run bits, and a user's own folders are private.

use std::{
    env,
    fs::{self, File},
    io,
    os::windows::{fs::OpenOptionsExt, io::AsRawHandle, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, GetFileInformationByHandle,
};

use super::check;

pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// Opens a regular file, and not a link to one.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    File::open(path)
}

/// Creates or empties a file.
pub fn create(path: &Path, _executable: bool) -> io::Result<File> {
    File::create(path)
}

/// Makes a junction, since a symbolic link needs a privilege. Some file systems have none, and then
/// there is no link.
pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    let (target, link) = (std::path::absolute(target)?, std::path::absolute(link)?);
    let line = format!("/d /c mklink /J \"{}\" \"{}\"", link.display(), target.display());
    let mut cmd = Command::new("cmd");
    cmd.raw_arg(line).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    cmd.status().map(drop)
}

/// Makes a folder, and those on the way to it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Whether only this user can use `path`. On Windows each user has their own temporary folder.
pub fn is_private(path: &Path) -> bool {
    path.starts_with(env::temp_dir())
}

/// An id for this user that can be part of a file name.
pub fn user_id() -> String {
    dealer_common::files::file_name(&env::var("USERNAME").unwrap_or_default())
}

/// Text that stays the same when a file or folder is renamed, and that no copy of it has.
pub fn identity(path: &Path) -> io::Result<String> {
    // A folder can be opened only with this flag.
    let file = File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
    information(&file).map(|it| format!("{} {}", it.nFileIndexHigh, it.nFileIndexLow))
}

/// Whether an open file has since been removed.
pub fn is_removed(file: &File) -> io::Result<bool> {
    Ok(information(file)?.nNumberOfLinks == 0)
}

#[allow(unsafe_code)]
fn information(file: &File) -> io::Result<BY_HANDLE_FILE_INFORMATION> {
    let mut found = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and `found` is valid for the write.
    check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut found) })?;
    Ok(found)
}

/// Where programs keep this user's caches.
pub fn cache_home() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(Into::into)
}
