//! Hands a ladder's bots to a tournament, as a course site's download would.

use std::path::Path;

use dealer_classroom::{Download, Submission};
use dealer_common::{Result, files::FileNames};
use dealer_results::{
    Class, Excluded, Override,
    ladder::{Ladder, Recipe},
};

use super::arena::unpack;
use crate::bots::cannot_play;

/// Writes the version that plays of each student's bot into `folder`. Gives those as a download,
/// and the students' bots that have no such version.
pub fn export(ladder: &Ladder, folder: &Path) -> Result<(Download, Vec<Excluded>)> {
    export_class(ladder, &mut ladder.class()?, folder)
}

/// Takes the hand-in of each submission out of `class`, and leaves those of the other bots.
fn export_class(
    ladder: &Ladder,
    class: &mut Class,
    folder: &Path,
) -> Result<(Download, Vec<Excluded>)> {
    let mut names = FileNames::of(folder);
    let (mut submissions, mut excluded) = (Vec::<Submission>::new(), Vec::new());
    let mut bots = ladder.bots()?;
    bots.sort_by(|a, b| a.name.cmp(&b.name));
    for bot in bots.iter().filter(|bot| !bot.owners.is_empty()) {
        let origin = bot.origin_in_final();
        let Some(stored) = bot.playing.map(|id| ladder.stored_version(id)).transpose()? else {
            let absence = ladder.absence_of(bot)?.unwrap_or_else(|waiting| Excluded {
                name: waiting.name,
                origin: String::new(),
                reason: format!(
                    "this host could not build it: {}",
                    waiting.postponed.map(|it| it.reason).unwrap_or_default()
                ),
                output: String::new(),
                hash: waiting.hash,
            });
            excluded.push(Excluded { origin, ..absence });
            continue;
        };
        if matches!(stored.recipe, Recipe::Command(_)) {
            continue;
        }
        let submission = unpack(ladder, &stored, &names.find(&bot.folder, ""))?;
        let mut submission =
            submission.map_err(|it| cannot_play(&bot.name, &it.reason, &it.output))?;
        ladder.entrant_of(bot, &stored, class)?;
        (submission.origin, submission.hand_in) =
            (origin, class.hand_ins.remove(&bot.name).unwrap_or_default());
        submissions.push(submission);
    }
    Ok((
        Download { site: class.site, submissions, absent: std::mem::take(&mut class.absent) },
        excluded,
    ))
}

/// The same as one download. A bot without a version that plays is in it too, so that its students
/// get a row in the marks, with the reason.
pub fn as_download(ladder: &Ladder, folder: &Path) -> Result<Download> {
    let mut class = ladder.class()?;
    let (mut download, excluded) = export_class(ladder, &mut class, folder)?;
    let removed = Vec::from_iter(ladder.bots()?.into_iter().filter(|bot| bot.is_removed));
    for one in excluded {
        // Only a removal is the instructor's decision, which also withholds a mark.
        let is_removed = removed.iter().any(|bot| bot.name == one.name);
        let ruling = is_removed.then(|| Override::Exclude(one.reason.clone()));
        let hand_in = class.hand_ins.remove(&one.name).unwrap_or_default();
        let mut submission = Submission::unplayable(one, folder.join("@nothing"));
        (submission.ruling, submission.hand_in) = (ruling, hand_in);
        download.submissions.push(submission);
    }
    Ok(download)
}
