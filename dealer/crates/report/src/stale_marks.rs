//! Keeps old marks from lying beside reports of other results.
//!
//! A run folder sets its marks aside before it changes. Results can change without that too: on a
//! ladder, by an edit of the journal, or by a newer release's scoring. So `grade` leaves a hash of
//! the standings that it marked.

use std::{fs, path::Path};

use dealer_common::{Monitor, Result, files::write_atomically, text::hex};
use dealer_results::mark_files;
use sha2::{Digest, Sha256};

const FILE: &str = ".marked-standings";

/// Records that the marks in `dir` are for these `standings`, the contents of `standings.csv`.
pub fn record(dir: &Path, standings: &[u8]) -> Result<()> {
    write_atomically(&dir.join(FILE), hash(standings).as_bytes())
}

/// Sets the marks aside unless they are for these `standings`, and says where earlier marks went.
pub fn check(dir: &Path, standings: &[u8], monitor: &Monitor) -> Result<()> {
    if fs::read_to_string(dir.join(FILE)).is_ok_and(|marked| marked != hash(standings)) {
        mark_files::set_aside(dir)?;
    }
    let earlier = mark_files::last_set_aside(dir).filter(|_| !dir.join(mark_files::MARKS).exists());
    if let Some(earlier) = earlier {
        monitor.warn(&format!(
            "the results have changed since they were marked, so the old marks are now in {}; \
             `dealer grade` gives new ones, and lists whose mark moved",
            earlier.display()
        ));
    }
    Ok(())
}

fn hash(standings: &[u8]) -> String {
    hex(&Sha256::digest(standings))
}
