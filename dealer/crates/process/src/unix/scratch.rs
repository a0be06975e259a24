//! Temporary folders for confined programs, which may leave anything in them.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// An empty folder, removed when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn inside(root: &Path) -> io::Result<Self> {
        private_folder("", root).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_tree(&self.0);
    }
}

pub(super) fn private_folder(prefix: &str, parent: &Path) -> io::Result<PathBuf> {
    let private = Permissions::from_mode(0o700);
    Ok(tempfile::Builder::new().prefix(prefix).permissions(private).tempdir_in(parent)?.keep())
}

/// Removes a tree. Unlike `remove_dir_all`, it copes with any depth and with folders that deny
/// access: each folder is made accessible and moved to the top before it is emptied. Anything that
/// cannot be removed is left.
pub(super) fn remove_tree(top: &Path) {
    if fs::remove_dir(top).is_ok() {
        return;
    }
    let mut spare_names = (0..).map(|number: u64| top.join(format!(".{number}")));
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
        for entry in entries {
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_file(path);
                continue;
            }
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            if folder == top {
                folders.push(path);
            } else if let Some(moved) = spare_names.find(|name| name.symlink_metadata().is_err()) {
                folders.extend(fs::rename(path, &moved).map(|()| moved));
            }
        }
        let _ = fs::remove_dir(folder);
    }
    let _ = fs::remove_dir(top);
}
