//! Builds submissions, and sets aside those that cannot play.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    bots::{Bot, Contender},
    console,
    contest::MOST_ENTRANTS,
    error::usage,
    fault::Fault,
    intake::{self, Builder, Rejection, Submission},
    journal::{Excluded, RunFolder},
    os, parallel,
    text::printable,
};

/// The submissions in `source`. A zip is unpacked into `scratch`. The tournament's own files, which
/// are `ignored` or are run folders, may lie among them.
pub fn find_submissions(
    source: &Path,
    scratch: &Path,
    ignored: &[PathBuf],
) -> Result<Vec<Submission>> {
    let ignored: Vec<PathBuf> =
        ignored.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut found = intake::discover(source, scratch)?;
    found.retain(|Submission { path, .. }| {
        let is_ignored = path.canonicalize().is_ok_and(|path| ignored.contains(&path));
        !is_ignored && !RunFolder::is_one(path)
    });
    if found.len() > MOST_ENTRANTS {
        return Err(usage!(
            "{} has {} submissions, but at most {MOST_ENTRANTS} can play",
            source.display(),
            found.len()
        ));
    }
    for submission in &mut found {
        submission.name = printable(&submission.name);
    }
    Ok(found)
}

/// Copies each submission into the run folder, as the revision that goes with it, and builds it.
/// Gives those that were built, and the rest.
pub fn admit(
    submissions: &[(&Submission, u32)],
    folder: &RunFolder,
    builder: &Builder,
) -> Result<(Vec<Contender>, Vec<Excluded>)> {
    let dir = folder.dir();
    let outcomes = parallel::map(
        submissions,
        os::cores(),
        |&(Submission { name, origin, path }, revision)| {
            // What cannot be read is rejected below, with the reason.
            let hash = intake::content_hash(path).unwrap_or_default();
            Ok(match builder.prepare(path, &RunFolder::home(dir, name, revision))? {
                Err(Rejection { reason, output }) => Err(Excluded {
                    name: name.clone(),
                    origin: origin.clone(),
                    reason,
                    output,
                    hash,
                }),
                Ok(program) => {
                    let mut contender = Contender::new(name, name, Bot::Resident(program));
                    let entrant = &mut contender.entrant;
                    (entrant.submitted, entrant.revision, entrant.hash) = (true, revision, hash);
                    entrant.origin.clone_from(origin);
                    Ok(contender)
                }
            })
        },
    )?;
    let (mut built, mut excluded) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(contender) => built.push(contender),
            Err(exclusion) => excluded.push(exclusion),
        }
    }
    Ok((built, excluded))
}

/// For a submission that failed the roll call.
pub fn exclusion(contender: Contender, fault: &Fault) -> Excluded {
    let log = String::from_utf8_lossy(&contender.log.take()).into_owned();
    let log = if log.trim().is_empty() {
        String::new()
    } else {
        format!("\n\nIts log:\n{}", &log[..log.floor_char_boundary(8192)])
    };
    Excluded {
        name: contender.entrant.name,
        origin: contender.entrant.origin,
        reason: format!("it failed `hello` ({}): {}", fault.kind, fault.detail),
        output: format!("{}{log}", fault.evidence().trim_start_matches('\n')),
        hash: contender.entrant.hash,
    }
}

/// Warns that a submission cannot play, with the `consequence`.
pub fn announce(Excluded { name, reason, output, .. }: &Excluded, consequence: &str) {
    let first_lines = output.lines().take(6).map(|line| format!("\n    {}", printable(line)));
    let first_lines: String = first_lines.collect();
    console::warn(&format!("{name} {consequence}: {}{first_lines}", printable(reason)));
}
