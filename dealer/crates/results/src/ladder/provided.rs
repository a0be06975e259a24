//! Stores a new version of the files that a ladder adds to every submission.

use dealer_common::Result;

use super::{
    State,
    database::{execute, raise_revision, set_meta},
    folder::Ladder,
};
use crate::Plan;

impl Ladder {
    /// Stores a `plan` with other provided files. If their contents have changed, each bot's latest
    /// version that was broken is queued again, since the old files may have been the cause.
    pub fn replace_provided(self, plan: &Plan, has_changed: bool) -> Result<Self> {
        self.write(|db| {
            set_meta(db, "plan", plan)?;
            if has_changed {
                let sql = "UPDATE versions SET state = ? WHERE state = ?
                    AND id IN (SELECT max(id) FROM versions GROUP BY bot)";
                execute(db, sql, &[&State::Queued.name(), &State::Broken.name()])?;
            }
            raise_revision(db)
        })?;
        Self::open(self.dir())
    }
}
