//! Brings into the marks what has happened on a ladder, even after its final was played.

use std::path::Path;

use dealer_common::{Monitor, Result};
use dealer_results::{Plan, ladder::Ladder};

use super::{
    outcomes::{Lack, Outcome},
    warnings::Warnings,
};

/// `dir` is the folder that is being marked: a ladder, a final, or any other run. `is_partial` lets a
/// final be marked although a newer version is owed its games.
pub fn note(
    (dir, plan): (&Path, &Plan),
    is_partial: bool,
    outcomes: &mut [Outcome],
    warnings: &mut Warnings,
    monitor: &Monitor,
) {
    let mut folders = [dir].into_iter().chain(plan.submissions.as_deref());
    let Some(folder) = folders.find(|folder| Ladder::exists(folder)) else { return };
    let noted = Ladder::open(folder).and_then(|ladder| {
        if folder != dir {
            note_new_versions(&ladder, plan, is_partial, outcomes, warnings)?;
        }
        note_dropped(&ladder, outcomes, warnings)
    });
    // A final needs nothing of its ladder, so it is marked all the same.
    if let Err(error) = noted {
        monitor.warn(&format!("cannot tell who has left the roster or handed in since: {error}"));
    }
}

/// An extension promises that the later version is the one to be marked, so the earlier one gets no
/// mark. Without one, the ladder may simply have gone on to the next assignment.
fn note_new_versions(
    ladder: &Ladder,
    plan: &Plan,
    is_partial: bool,
    outcomes: &mut [Outcome],
    warnings: &mut Warnings,
) -> Result<()> {
    for bot in ladder.bots()?.iter().filter(|bot| !bot.owners.is_empty() && !bot.is_removed) {
        let origin = bot.origin_in_final();
        let entrant = plan.entrants.iter().find(|it| it.origin == origin);
        let excluded = || plan.excluded.iter().find(|it| it.origin == origin).map(|it| &it.name);
        let name = entrant.map(|it| &it.name).or_else(excluded);
        let outcome = outcomes.iter_mut().find(|it| Some(&it.entrant) == name);
        let marked = outcome.as_ref().and_then(|it| it.hand_in.version);
        let versions = ladder.versions(&bot.name)?;
        let due = versions.iter().filter(|it| it.state.is_waiting() || Some(it.id) == bot.playing);
        let Some(due) = due.filter(|it| it.trouble.is_none()).max_by_key(|it| it.number) else {
            continue;
        };
        let is_tried = entrant.is_some_and(|it| it.broken_version.is_some());
        let is_command = || plan.entrants.iter().any(|it| !it.submitted && it.name == bot.name);
        if Some(due.number) == marked || is_tried || is_command() {
            continue;
        }
        let has_extension = bot.owners.iter().any(|owner| owner.extension.is_some());
        match outcome.filter(|it| it.mark.is_some() && has_extension && !is_partial) {
            Some(outcome) => {
                (outcome.mark, outcome.lack) = (None, Some(Lack::Superseded));
                outcome.notes.push(format!("version {} has yet to play the final", due.number));
            }
            None => warnings.add("the ladder has a version that is not in this final", &bot.name),
        }
    }
    Ok(())
}

fn note_dropped(ladder: &Ladder, outcomes: &mut [Outcome], warnings: &mut Warnings) -> Result<()> {
    for person in ladder.dropped()? {
        let (note, listed) = (person.note_of_dropping(), person.listed.unwrap_or_default());
        let is_theirs = |outcome: &&mut Outcome| {
            outcome.hand_in.students.iter().any(|it| it.is_listed_as(&listed))
        };
        match outcomes.iter_mut().find(is_theirs) {
            Some(outcome) if outcome.notes.contains(&note) => {}
            Some(outcome) => outcome.notes.push(note),
            None => warnings.add("no mark, since they are no longer on the roster", listed.label()),
        }
    }
    Ok(())
}
