//! Notices that the provided files have changed since a run began.

use std::path::Path;

use dealer_classroom::Provided;
use dealer_common::{Monitor, Result, bad_input};
use dealer_results::Plan;

use super::Changes;
use crate::trust;

/// The new files, if they have changed and the user wants all games played again with them.
pub fn new_version(
    plan: &Plan,
    dir: &Path,
    changes: &Changes,
    monitor: &Monitor,
) -> Result<Option<Provided>> {
    // Someone else's plan could name any of the user's files as its own.
    let record = plan.provided.as_ref().filter(|_| trust::is_own_folder(dir, plan));
    let Some(new) = record.and_then(Provided::changed_since) else { return Ok(None) };
    if !changes.replays_all() {
        monitor.warn(
            "the provided files have changed since the run began: the copies in the run folder still \
             count; --replay-changed, without a name, would play the games again with the new ones",
        );
        return Ok(None);
    }
    if let Some(source) = plan.submissions.as_ref().filter(|source| !source.exists()) {
        return Err(bad_input!(
            "the provided files have changed, so every submission must be built again, but {} is \
             gone; say where the submissions are now with --submissions",
            source.display()
        ));
    }
    monitor.warn("the provided files have changed, so every bot is built again with them");
    Ok(Some(new))
}
