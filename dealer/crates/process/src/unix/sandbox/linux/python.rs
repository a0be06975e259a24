//! Lets Python's `multiprocessing` work confined, by a module of that name on the search path.

use std::{
    ffi::OsString,
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Command,
};

use crate::unix::{scratch::Scratch, services::Services};

const SEARCH_PATH: &str = "PYTHONPATH";

/// Writes the module into a new folder, which every user may read.
pub fn write_module(services: &Services) -> io::Result<Scratch> {
    let folder = services.scratch()?;
    let module = folder.path().join("multiprocessing.py");
    fs::write(&module, include_str!("multiprocessing.py"))?;
    for path in [&module, folder.path()] {
        fs::set_permissions(path, Permissions::from_mode(0o755))?;
    }
    Ok(folder)
}

/// Adds `folder` after those that the command has on its search path already.
pub fn extend_search_path(command: &mut Command, folder: &Path) {
    let own = command.get_envs().find(|(name, _)| *name == SEARCH_PATH).and_then(|(_, it)| it);
    let folders = Vec::from_iter(own.into_iter().chain([folder.as_os_str()]).map(OsString::from));
    command.env(SEARCH_PATH, folders.join(":".as_ref()));
}
