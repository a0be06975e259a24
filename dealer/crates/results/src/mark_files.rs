//! The files that `dealer grade` writes beside the results.
//!
//! Marks must never lie beside results that they were not given for, since someone would upload
//! them. They must not be deleted either, since the instructor may have edited them. So they are
//! moved to a numbered folder before the results change.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use dealer_common::{Context, Result, files::rename};

pub const MARKS: &str = "marks.csv";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const FEEDBACK: &str = "feedback.zip";
/// The marks are last, so that they are still in place if moving the others is interrupted.
pub const ALL: [&str; 3] = [GRADEBOOK, FEEDBACK, MARKS];
const EARLIER: &str = "earlier-marks";

/// Moves the files in `dir` to a new folder `earlier-marks/N`, and gives that folder. Gives `None`
/// if there are no such files.
pub fn set_aside(dir: &Path) -> Result<Option<PathBuf>> {
    let present: Vec<&str> = ALL.into_iter().filter(|name| dir.join(name).exists()).collect();
    if present.is_empty() {
        return Ok(None);
    }
    let number = numbers(dir).first().map_or(1, |newest| u64::from(*newest) + 1);
    let folder = dir.join(EARLIER).join(number.to_string());
    let move_all = || -> io::Result<()> {
        fs::create_dir_all(dir.join(EARLIER))?;
        fs::create_dir(&folder)?;
        present.iter().try_for_each(|name| rename(&dir.join(name), &folder.join(name)))
    };
    move_all().with_context(|| {
        format!("cannot move the old marks from {} to {}", dir.display(), folder.display())
    })?;
    Ok(Some(folder))
}

/// The newest `marks.csv` that has been set aside.
pub fn last_set_aside(dir: &Path) -> Option<PathBuf> {
    let path = |number: u32| dir.join(EARLIER).join(number.to_string()).join(MARKS);
    numbers(dir).into_iter().map(path).find(|path| path.exists())
}

/// The numbers of the folders of earlier marks, newest first.
fn numbers(dir: &Path) -> Vec<u32> {
    let entries = fs::read_dir(dir.join(EARLIER)).into_iter().flatten().flatten();
    let mut numbers: Vec<u32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers
}
