//! The referee that `dealer new referee` writes.

use std::{fs, path::Path};

use dealer_common::{Result, bad_input};

pub const MAIN_FILE: &str = "referee.py";
/// The name and text of the Python helper.
pub const HELPER: (&str, &str) = ("dealer_referee.py", dealer_sdk::PYTHON_REFEREE_SOURCE);

const FILES: [(&str, &str); 3] = [
    (MAIN_FILE, include_str!("starter/referee.py")),
    HELPER,
    ("README.md", include_str!("starter/README.md")),
];

/// Writes the referee into `dir`, or nothing at all if a file there is in the way.
pub fn write(dir: &Path) -> Result<()> {
    let files = FILES.map(|(name, text)| (dir.join(name), text));
    if let Some((file, _)) = files.iter().find(|(file, _)| file.symlink_metadata().is_ok()) {
        let file = file.display();
        return Err(bad_input!(
            "{file} already exists, so nothing was written; choose another folder"
        ));
    }
    let write = || files.iter().try_for_each(|(file, text)| fs::write(file, text));
    let written = fs::create_dir_all(dir).and_then(|()| write());
    written.map_err(|error| bad_input!("cannot write into {}: {error}", dir.display()))
}
