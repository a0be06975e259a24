//! Writes and copies files.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::TempDir;

use crate::{Context, Result};

pub fn temporary_folder() -> Result<TempDir> {
    tempfile::tempdir().context("cannot make a temporary folder")
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Replaces a file atomically, so that a reader or a crash never finds it half written.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        // Create the file here, since `tempfile` would make it readable only by its owner.
        let create = |draft: &Path| File::create_new(draft);
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut draft = tempfile::Builder::new().suffix(".part").make_in(folder, create)?;
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_data()?;
        let mut draft = draft.into_temp_path();
        super::rename(&draft, path)?;
        draft.disable_cleanup(true);
        Ok::<_, io::Error>(())
    };
    write().with_context(|| cannot_write(path))
}

/// Copies a folder. Files keep their modification times, which cargo uses to tell what is up to
/// date. Links are skipped, so that nothing outside the folder is copied.
pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (found, copy) = (entry.metadata()?, to.join(entry.file_name()));
        if found.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if found.is_file() {
            fs::copy(entry.path(), &copy)?;
            // On Windows, `fs::copy` already keeps the time.
            if !cfg!(windows) {
                File::open(&copy)?.set_modified(found.modified()?)?;
            }
        }
    }
    Ok(())
}

/// Waits until the names in a folder are on the disk. Windows can neither do that nor needs to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { File::open(folder)?.sync_all() }
}

/// Waits until everything in a folder is on the disk.
pub fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => sync_tree(&entry.path())?,
            // Windows syncs only a file that is open for writing.
            false => {
                File::options().read(true).write(cfg!(windows)).open(entry.path())?.sync_all()?
            }
        }
    }
    sync_folder(folder)
}
