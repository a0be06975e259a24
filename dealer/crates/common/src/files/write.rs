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

/// Replaces a file whole or not at all.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        // Unlike a temporary file, this one gets the usual permissions.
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

/// Files keep their times, by which cargo tells what is up to date. Links are skipped, so that none
/// leads the copy out of the folder.
pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (found, copy) = (entry.metadata()?, to.join(entry.file_name()));
        if found.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if found.is_file() {
            fs::copy(entry.path(), &copy)?;
            // Windows keeps the time by itself.
            if !cfg!(windows) {
                File::open(&copy)?.set_modified(found.modified()?)?;
            }
        }
    }
    Ok(())
}
