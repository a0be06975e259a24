//! Gives a ladder a new version of the files that it adds to every submission.

use std::path::PathBuf;

use dealer_classroom::Provided;
use dealer_common::{Result, bad_input};
use dealer_process::Runtime;
use dealer_results::{
    Plan,
    ladder::{Ladder, Lock},
};

use crate::options::ProvidedOptions;

const REMEDY: &str = "`dealer ladder set` takes new ones with --provide, --driver and --hand-in";

/// Adds what `options` name to the ladder's files, each in place of any of the same name.
fn updated(ladder: &Ladder, options: &ProvidedOptions) -> Result<Provided> {
    let kept = ladder.plan().provided.as_ref().map(|it| Provided::open(ladder.dir(), it));
    // The plan's own secrets are the referee's files, which may be provided.
    let mut private = ladder.secrets()?;
    private.retain(|path| !ladder.plan().secrets.contains(path));
    let private = Vec::from_iter(private.iter().map(PathBuf::as_path));
    options.add_to(kept.transpose()?.unwrap_or_default(), &private)
}

fn is_current(ladder: &Ladder, provided: &Provided) -> bool {
    ladder.plan().provided.as_ref().is_some_and(|own| own.hash == provided.record().hash)
}

/// Fails if `options` name other files than the ladder has.
pub(super) fn check_same_files(ladder: &Ladder, options: &ProvidedOptions) -> Result<()> {
    if options.is_empty() || is_current(ladder, &updated(ladder, options)?) {
        return Ok(());
    }
    Err(bad_input!("{} has other provided files; {REMEDY}", ladder.dir().display()))
}

/// Fails if the organiser's own files are no longer the ladder's, since marks would then come from
/// a version that has been corrected.
pub(super) fn check_originals(ladder: &Ladder) -> Result<()> {
    match ladder.plan().provided.as_ref().and_then(Provided::changed_since) {
        None => Ok(()),
        Some(_) => Err(bad_input!(
            "the provided files have changed since the ladder took them; {REMEDY}, or else undo the change"
        )),
    }
}

/// Gives the ladder as it then is, and whether its files have changed. Its games so far stand, and
/// each bot is built again before it next plays.
pub fn replace_provided(
    ladder: Ladder,
    options: &ProvidedOptions,
    runtime: &Runtime,
) -> Result<(Ladder, bool)> {
    let _lock = Lock::take_round(ladder.dir(), runtime.monitor())?;
    let new = updated(&ladder, options)?;
    let has_changed = !is_current(&ladder, &new);
    let plan = Plan { provided: Some(new.keep(ladder.dir())?), ..ladder.plan().clone() };
    Ok((ladder.replace_provided(&plan, has_changed)?, has_changed))
}
