//! What the dealer chose and noticed in one submission. It is kept with the submission's copy.

use std::{fs, io::Write, path::Path};

use dealer_common::{Context, files::cannot_write, text::excerpt};
use serde::{Deserialize, Serialize};

use crate::{
    disk,
    error::{MAX_REASON_LENGTH, Result},
};

const FILE: &str = ".dealer/findings.json";
const MAX_NOTES: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// Sentences that tell the student what the dealer chose or changed.
    pub choices: Vec<String>,
    /// Warnings that only the instructor sees.
    pub flags: Vec<String>,
    /// A warning that another program may be the intended bot. It is also in `flags`.
    #[serde(skip)]
    pub(crate) doubt: Option<String>,
    /// Descriptions of mistakes in the code. They are also in `choices`.
    #[serde(skip)]
    pub(crate) mistakes: Vec<String>,
    /// A hash that is equal for submissions whose code differs only in whitespace and comments. It
    /// may be empty.
    pub fingerprint: String,
}

impl Findings {
    /// Loads the findings that were saved with the copy in `home`. They are empty if none were
    /// saved.
    pub fn of_copy(home: &Path) -> Self {
        let saved = fs::read(home.join(FILE)).ok();
        saved.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn save(&self, home: &Path) -> Result<()> {
        let path = home.join(FILE);
        let bytes = serde_json::to_vec(self).with_context(|| cannot_write(&path))?;
        disk::remove(&path)?;
        Ok(disk::create(home, FILE, false)?
            .write_all(&bytes)
            .with_context(|| cannot_write(&path))?)
    }

    /// Limits the number and length of the notes, and makes them printable. They quote a
    /// submission's file names, which can be any text.
    pub(crate) fn tidy(&mut self) {
        for notes in [&mut self.choices, &mut self.flags] {
            notes.drain(..notes.len().saturating_sub(MAX_NOTES));
            notes.iter_mut().for_each(|note| *note = excerpt(note.as_bytes(), MAX_REASON_LENGTH));
        }
    }
}
