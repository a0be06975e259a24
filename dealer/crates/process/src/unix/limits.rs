//! How many bots the limit on open files allows.

use rustix::process::{Resource, getrlimit, setrlimit};

/// Each process needs three pipes, and one spare descriptor while it starts.
const FILES_PER_PROCESS: u64 = 4;
const FILES_PER_SANDBOX: u64 = 2;
const OWN_FILES: u64 = 24;

/// How many bots can run at once, up to `wanted`, after raising the limit on open files as needed.
pub fn process_allowance(wanted: usize, confined: bool) -> usize {
    let each = FILES_PER_PROCESS + if confined { FILES_PER_SANDBOX } else { 0 };
    let needed = wanted as u64 * each + OWN_FILES;
    let mut limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < needed) {
        limit.current = Some(limit.maximum.map_or(needed, |maximum| maximum.min(needed)));
        // If this fails, the limit read below is lower, and so is the result.
        let _ = setrlimit(Resource::Nofile, limit);
    }
    let files = getrlimit(Resource::Nofile).current.unwrap_or(needed);
    wanted.min((files.saturating_sub(OWN_FILES) / each) as usize)
}
