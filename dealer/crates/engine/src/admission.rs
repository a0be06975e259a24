//! Builds submissions, and sets aside those that cannot play.

use std::path::{Path, PathBuf};

use dealer_classroom::{Download, Rejection, Submission};
use dealer_common::{
    Monitor, Result, bad_input,
    files::RealPath,
    parallel::{self, cores},
    text::printable,
};
use dealer_games::fault::Fault;
use dealer_results::{Excluded, MAX_ENTRANTS, RunFolder, Student, ladder::Ladder, roster::Roster};

use crate::{
    bots::{Bot, BotContext, Participant, split_host_trouble},
    ladder, trust,
};

/// The submissions in `source`. A zip is unpacked into `scratch`. Run folders and the `ignored`
/// paths are skipped, since the tournament's own files may be in the same folder. From a ladder's
/// folder come the versions that play, with the owners that the ladder knows.
pub fn find_submissions(
    source: &Path,
    scratch: &Path,
    ignored: &[PathBuf],
    roster: &[Student],
    monitor: &Monitor,
) -> Result<Download> {
    if Ladder::exists(source) {
        return ladder::as_download(&Ladder::open(source)?, scratch);
    }
    let ignored: Vec<PathBuf> = ignored.iter().filter_map(|path| path.real_path().ok()).collect();
    let mut download = dealer_classroom::discover(source, scratch, monitor)?;
    let found = &mut download.submissions;
    found.retain(|Submission { path, .. }| {
        let is_ignored = path.real_path().is_ok_and(|path| ignored.contains(&path));
        !is_ignored && !RunFolder::is_run_folder(path)
    });
    if found.len() > MAX_ENTRANTS {
        return Err(bad_input!(
            "{} has {} submissions, but at most {MAX_ENTRANTS} can play",
            source.display(),
            found.len()
        ));
    }
    if !roster.is_empty() {
        download.apply_roster(&Roster { students: roster.to_vec(), ..Roster::default() });
    }
    Ok(download)
}

/// Copies each submission into the run folder under the given revision, and builds it. Returns
/// those that were built or that the host has postponed, and those that were excluded.
pub fn admit(
    submissions: &[(&Submission, u32)],
    folder: &RunFolder,
    context: &BotContext,
) -> Result<(Vec<Participant>, Vec<Excluded>)> {
    let (dir, builder) = (folder.dir(), context.builder());
    // Someone else's plan could name any of the user's folders as its submissions.
    if let Some(foreign) = &context.foreign_folder
        && submissions.iter().any(|(submission, _)| !submission.path.starts_with(dir))
    {
        return Err(trust::refusal(foreign, "it would copy and run files from outside itself"));
    }
    let prepare = |&(submission, revision): &(&Submission, u32)| {
        context.runtime.monitor().check_cancelled()?;
        let (hash, name) = (submission.hash(), &submission.name);
        Ok((
            hash,
            split_host_trouble(builder.prepare(submission, &RunFolder::home(dir, name, revision)))?,
        ))
    };
    let outcomes = parallel::map(submissions, cores(), prepare)?;
    let (mut built, mut excluded) = (Vec::new(), Vec::new());
    for (one @ &(Submission { name, origin, .. }, revision), outcome) in
        submissions.iter().zip(outcomes)
    {
        // A host that is short of memory or processes may still manage one build at a time.
        let (hash, outcome) = if outcome.1.is_err() { prepare(one)? } else { outcome };
        let mut participant = Participant::new(name, name, Bot::Unavailable);
        match outcome {
            Ok(Ok(program)) => participant.bot = Bot::Resident(program),
            Ok(Err(Rejection { reason, output })) => {
                let (name, origin) = (name.clone(), origin.clone());
                excluded.push(Excluded { name, origin, reason, output, hash });
                continue;
            }
            Err(reason) => participant.postpone(reason),
        }
        let entrant = &mut participant.entrant;
        (entrant.submitted, entrant.revision, entrant.hash) = (true, revision, hash);
        entrant.origin.clone_from(origin);
        built.push(participant);
    }
    Ok((built, excluded))
}

/// Describes the exclusion of a submission that failed the handshake.
pub fn exclusion(participant: Participant, fault: &Fault) -> Excluded {
    let log = String::from_utf8_lossy(&participant.log.take()).into_owned();
    let log = if log.trim().is_empty() {
        String::new()
    } else {
        format!("\n\nIts log:\n{}", &log[..log.floor_char_boundary(8192)])
    };
    Excluded {
        name: participant.entrant.name,
        origin: participant.entrant.origin,
        reason: format!("it failed `hello` ({}): {}", fault.kind, fault.detail),
        output: format!("{}{log}", fault.evidence().trim_start_matches('\n')),
        hash: participant.entrant.hash,
    }
}

/// Warns that a submission cannot play, with the `consequence`.
pub fn announce(
    monitor: &Monitor,
    Excluded { name, reason, output, .. }: &Excluded,
    consequence: &str,
) {
    let first_lines = output.lines().take(6).map(|line| format!("\n    {}", printable(line)));
    let first_lines: String = first_lines.collect();
    monitor.warn(&format!("{name} {consequence}: {}{first_lines}", printable(reason)));
}
