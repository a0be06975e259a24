//! Reads and writes trees on disk. A folder's contents may come from a student or a build.

mod names;

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use dealer_common::{
    Context,
    files::{RealPath, cannot_write, decode},
};
use dealer_process::{files, script};
pub use names::{Spellings, on_disk};
use unicode_normalization::UnicodeNormalization;

use crate::{
    clutter,
    error::{Error, Result, reject},
    paths,
    tree::{MAX_ENTRIES, Tree},
};

/// A file's name as text. Unpacking an old zip can leave names that are not UTF-8.
pub fn name_of(name: &OsStr) -> String {
    names::restore(&decode(name.as_encoded_bytes())).nfc().collect()
}

/// Reads the regular files in a folder, without clutter. A link is followed only if its target is
/// inside the folder.
pub fn read_folder(folder: &Path) -> Result<Tree> {
    let root = folder.real_path().map_err(|error| unreadable("it", error))?;
    let mut walk = Walk { root: &root, tree: Tree::default(), entries: 0 };
    walk.visit(&root, "")?;
    Ok(walk.tree)
}

struct Walk<'a> {
    root: &'a Path,
    tree: Tree,
    entries: usize,
}

impl Walk<'_> {
    fn visit(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let listed = fs::read_dir(folder).and_then(|entries| {
            entries.take(MAX_ENTRIES + 1).map(|entry| Ok(entry?.path())).collect()
        });
        let shown = if prefix.is_empty() { "it" } else { prefix };
        let mut entries: Vec<PathBuf> = listed.map_err(|error| unreadable(shown, error))?;
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES {
            return Err(reject!("it has more than {MAX_ENTRIES} files and folders"));
        }
        entries.sort();
        for entry in entries {
            let name = name_of(entry.file_name().unwrap_or_default());
            let path = paths::join(prefix, &name);
            let is_generated =
                |name| clutter::is_generated(name, |mark| folder.join(mark).exists());
            if clutter::is_clutter(&name) || (entry.is_dir() && is_generated(&name)) {
                continue;
            }
            let real = if entry.is_symlink() { entry.real_path().ok() } else { Some(entry) };
            match real.filter(|real| real.starts_with(self.root) && !folder.starts_with(real)) {
                Some(real) if real.is_dir() => self.visit(&real, &paths::safe_path(&path)?)?,
                Some(real) if real.is_file() => add_file(&mut self.tree, &path, &real)?,
                Some(_) => {}
                None => self.tree.lost_links.push(path),
            }
        }
        Ok(())
    }
}

/// Adds the regular file `file`, which is not a link, under the name `path`.
pub fn add_file(tree: &mut Tree, path: &str, file: &Path) -> Result<()> {
    let opened = files::open_regular(file).map_err(|error| unreadable(path, error))?;
    tree.check_room(opened.metadata()?.len())?;
    tree.add(path, opened)
}

pub fn unreadable(what: &str, error: io::Error) -> Error {
    if dealer_process::is_host_trouble(&error) {
        dealer_common::Error::Io { action: "cannot read a submission".to_owned(), cause: error }
            .into()
    } else {
        reject!("{what} cannot be read: {error}")
    }
}

/// Writes a tree into a folder that is new, or that only the dealer has written to. Files that look
/// like programs are made executable, since zips and course sites lose that permission.
pub fn write(tree: &Tree, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    for path in tree.paths() {
        let bytes = tree.bytes(path);
        let runs =
            bytes.starts_with(b"#!") || script::is_native(bytes) || paths::extension(path) == "sh";
        create(folder, path, runs)?
            .write_all(bytes)
            .with_context(|| format!("cannot write {}", folder.join(path).display()))?;
    }
    Ok(())
}

/// Creates the file `path` in `folder`, and any missing parent folders.
pub fn create(folder: &Path, path: &str, executable: bool) -> Result<File> {
    let file = on_disk(folder, path);
    let created = fs::create_dir_all(on_disk(folder, paths::parent(path)))
        .and_then(|()| files::create(&file, executable));
    created.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists
        | ErrorKind::IsADirectory
        | ErrorKind::NotADirectory
        | ErrorKind::InvalidFilename => reject!("no file can be called `{path}` here: {error}"),
        _ => dealer_common::Error::Io { action: cannot_write(&file), cause: error }.into(),
    })
}

/// Removes the file or folder at `path`. It must not be a path that a confined program can write.
pub fn remove(path: &Path) -> dealer_common::Result<()> {
    let removed = match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}
