//! Tells the runs and ladders that this user has made from those that someone may have sent.
//!
//! A folder's plan names programs, and says how they are confined. So it is code, and nothing in the
//! folder can vouch for it. The user's cache has an empty file for each folder and each referee that
//! is their own.

use std::{
    fs,
    path::{Path, PathBuf},
};

use dealer_classroom::Builder;
use dealer_common::{
    Context, Error, Result, bad_input,
    files::cannot_write,
    shell,
    text::{hex, printable},
};
use dealer_process::files;
use dealer_results::{KeptReferee, Plan};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

fn marker(subject: &str) -> Result<PathBuf> {
    Ok(Builder::cache_folder()?.join("own").join(hex(&Sha256::digest(subject))))
}

fn folder_marker(dir: &Path, plan: &Plan) -> Result<PathBuf> {
    let identity =
        files::identity(dir).with_context(|| format!("cannot read {}", dir.display()))?;
    marker(&format!("folder {identity} {:?}", plan.seed))
}

fn referee_marker(plan: &Plan, referee: &KeptReferee) -> Result<PathBuf> {
    marker(&format!("referee {:?} {:?}", plan.workdir, referee.given))
}

fn write(marker: &Path) -> Result<()> {
    let made = marker.parent().map_or(Ok(()), files::create_private_folder);
    made.and_then(|()| fs::write(marker, "")).with_context(|| cannot_write(marker))
}

/// Records that the folder `dir`, which holds `plan`, is this user's own.
pub fn adopt_folder(dir: &Path, plan: &Plan) -> Result<()> {
    write(&folder_marker(dir, plan)?)
}

/// Records that `copy`, which the dealer has made of `original`, is this user's own if that is.
pub fn pass_on(original: &Path, copy: &Path, plan: &Plan) -> Result<()> {
    if is_own_folder(original, plan) { adopt_folder(copy, plan) } else { Ok(()) }
}

/// Records that this user has named the plan's referee, so that it may run where it lies.
pub fn adopt_referee(plan: &Plan) -> Result<()> {
    plan.referee.as_ref().map_or(Ok(()), |referee| write(&referee_marker(plan, referee)?))
}

pub fn is_own_folder(dir: &Path, plan: &Plan) -> bool {
    folder_marker(dir, plan).is_ok_and(|marker| marker.exists())
}

pub fn is_own_referee(plan: &Plan, referee: &KeptReferee) -> bool {
    referee_marker(plan, referee).is_ok_and(|marker| marker.exists())
}

/// The error for a folder that is not the user's own, and that would need their rights because of
/// `what`.
pub fn refusal(dir: &Path, what: &str) -> Error {
    let command = shell::join(["dealer", "trust", &dir.to_string_lossy()]);
    bad_input!(
        "{} is not known to be your own, and {what}. If you made it, or would run any program from \
         whoever did, run `{}`",
        dir.display(),
        printable(&command)
    )
}

/// Fails if someone else's folder holds a link, through which the dealer would read or write the
/// user's own files.
pub fn refuse_links(dir: &Path, plan: &Plan) -> Result<()> {
    if is_own_folder(dir, plan) {
        return Ok(());
    }
    let mut entries = WalkDir::new(dir).min_depth(1).into_iter().flatten();
    entries.find(|entry| entry.file_type().is_symlink()).map_or(Ok(()), |link| {
        Err(refusal(dir, &format!("{} is a link", printable(&link.path().to_string_lossy()))))
    })
}
