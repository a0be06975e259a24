//! What the organiser may change during the term.

use dealer_common::Result;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::time::{Time, now};
use super::{
    database::{DbResult, meta, raise_revision, set_meta},
    folder::Ladder,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// After the deadline no version is taken, and no rated game begins.
    pub deadline: Option<Time>,
    /// The site plays no rated games.
    pub paused: bool,
    /// The site shows aliases in place of names.
    pub aliases: bool,
    pub upload_bytes: u64,
    /// This limit applies to each bot.
    pub uploads_per_hour: u32,
    /// How many uploads may wait to be built.
    pub queue_length: u32,
    /// Once every version has this many games, the site rests, and the version can be marked.
    pub games_per_bot: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            deadline: None,
            paused: false,
            aliases: false,
            upload_bytes: 8 << 20,
            uploads_per_hour: 20,
            queue_length: 200,
            games_per_bot: 2000,
        }
    }
}

impl Settings {
    pub fn is_frozen(&self) -> bool {
        self.passed_deadline().is_some()
    }

    pub fn passed_deadline(&self) -> Option<Time> {
        self.deadline.filter(|&deadline| deadline <= now())
    }
}

pub(super) fn read_settings(db: &Connection) -> DbResult<Settings> {
    meta(db, "settings")
}

impl Ladder {
    pub fn settings(&self) -> Result<Settings> {
        self.read(read_settings)
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<Settings> {
        self.write(|db| {
            let mut settings = read_settings(db)?;
            change(&mut settings);
            set_meta(db, "settings", &settings)?;
            raise_revision(db).map(|()| settings)
        })
    }
}
