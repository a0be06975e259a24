//! Moves trees to and from folders that a student or a build has had a hand in.

use std::{
    ffi::OsStr,
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;

use super::{
    clutter, paths, reject, source,
    tree::{MOST_ENTRIES, Tree},
};
use crate::{
    files::cannot_write,
    os::{self, script},
};

/// A file's name as text. Unpacking an old zip can leave names that are not UTF-8.
pub fn name_of(name: &OsStr) -> String {
    source::decode(name.as_encoded_bytes()).nfc().collect()
}

/// The regular files in a folder, without clutter. A link counts only if it stays in the folder.
pub fn read_folder(folder: &Path) -> Result<Tree> {
    let root = folder.canonicalize().map_err(|error| unreadable("it", error))?;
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
        os::check_interrupt()?;
        let listed = fs::read_dir(folder).and_then(|entries| {
            entries.take(MOST_ENTRIES + 1).map(|entry| Ok(entry?.path())).collect()
        });
        let shown = if prefix.is_empty() { "it" } else { prefix };
        let mut entries: Vec<PathBuf> = listed.map_err(|error| unreadable(shown, error))?;
        self.entries += entries.len();
        if self.entries > MOST_ENTRIES {
            return Err(reject!("it has more than {MOST_ENTRIES} files and folders"));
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
            let real = if entry.is_symlink() { entry.canonicalize().ok() } else { Some(entry) };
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
    let opened = open(file).map_err(|error| unreadable(path, error))?;
    tree.check_room(opened.metadata()?.len())?;
    tree.add(path, opened)
}

/// Neither follows a link nor waits for the other end of a pipe.
pub fn open(path: &Path) -> io::Result<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = OpenOptions::new().read(true).custom_flags(flags).open(path)?;
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"))
    }
}

pub fn unreadable(what: &str, error: io::Error) -> anyhow::Error {
    if os::is_host_trouble(&error) {
        anyhow::Error::new(error).context("cannot read a submission")
    } else {
        reject!("{what} cannot be read: {error}")
    }
}

/// Writes a tree into a folder that is new, or that only the dealer has written to. What looks
/// like a program gets the run bit, which zips and course sites lose.
pub fn write(tree: &Tree, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    for path in tree.paths() {
        let bytes = tree.bytes(path);
        let runs =
            bytes.starts_with(b"#!") || script::is_native(bytes) || paths::extension(path) == "sh";
        create(folder, path, if runs { 0o755 } else { 0o644 })?
            .write_all(bytes)
            .with_context(|| format!("cannot write {}", folder.join(path).display()))?;
    }
    Ok(())
}

/// Creates the file `path` in `folder`, with the folders on the way.
pub fn create(folder: &Path, path: &str, mode: u32) -> Result<File> {
    let file = folder.join(path);
    let created = fs::create_dir_all(folder.join(paths::parent(path))).and_then(|()| {
        OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(&file)
    });
    created.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists
        | ErrorKind::IsADirectory
        | ErrorKind::NotADirectory
        | ErrorKind::InvalidFilename => reject!("no file can be called `{path}` here: {error}"),
        _ => anyhow::Error::new(error).context(cannot_write(&file)),
    })
}

/// Removes whatever is at `path`, which no confined program can have written.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}
