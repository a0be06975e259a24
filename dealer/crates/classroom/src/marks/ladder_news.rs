//! Brings into the marks what has happened on a ladder, even after its final was played.

use std::path::Path;

use dealer_common::{Monitor, Result};
use dealer_results::{
    Plan, Student,
    ladder::{Bot, Ladder, Version},
};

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
            note_changes(&ladder, plan, is_partial, outcomes, warnings)?;
        }
        note_dropped(&ladder, outcomes, warnings)
    });
    // A final needs nothing of its ladder, so it is marked all the same.
    if let Err(error) = noted {
        monitor.warn(&format!("cannot tell who has left the roster or handed in since: {error}"));
    }
}

/// The ladder may simply have gone on to the next assignment, so most changes only get a warning. But an
/// extension promises that the later version is the one to be marked, so the earlier one gets no mark.
fn note_changes(
    ladder: &Ladder,
    plan: &Plan,
    is_partial: bool,
    outcomes: &mut [Outcome],
    warnings: &mut Warnings,
) -> Result<()> {
    let is_command =
        |bot: &Bot| plan.entrants.iter().any(|it| !it.submitted && it.name == bot.name);
    for bot in ladder.bots()?.iter().filter(|bot| !bot.is_staff && !is_command(bot)) {
        let origin = bot.origin_in_final();
        let entrants = plan.entrants.iter().map(|it| (&it.origin, &it.name));
        let mut all = entrants.chain(plan.excluded.iter().map(|it| (&it.origin, &it.name)));
        let name = all.find(|(own, _)| **own == origin).map(|(_, name)| name);
        let outcome = outcomes.iter_mut().find(|it| Some(&it.entrant) == name);
        if outcome.as_ref().is_some_and(|it| it.mark.is_some() && has_other_owners(bot, it)) {
            let what = "these marks ignore that the ladder has removed a bot or changed its \
                        students, which `dealer resume` takes in";
            warnings.add(what, &bot.name);
        }
        let marked = outcome.as_ref().and_then(|it| it.hand_in.version);
        let Some(due) = due_version(ladder, bot)?.filter(|it| Some(it.number) != marked) else {
            continue;
        };
        // A version that the host cannot build must not hold up its authors' mark.
        let is_owed = due.trouble.is_none()
            && bot.owners.iter().any(|owner| owner.extension >= Some(due.time));
        match outcome.filter(|it| it.mark.is_some() && is_owed && !is_partial) {
            Some(outcome) => {
                (outcome.mark, outcome.lack) = (None, Some(Lack::Superseded));
                outcome.notes.push(format!("version {} has yet to play the final", due.number));
            }
            None => warnings.add("the ladder has a version that is not in this final", &bot.name),
        }
    }
    Ok(())
}

/// The version that a new final would take, once it has been built.
fn due_version(ladder: &Ladder, bot: &Bot) -> Result<Option<Version>> {
    let is_due = |it: &Version| it.state.is_waiting() || Some(it.id) == bot.playing;
    let newest = ladder.versions(&bot.name)?.into_iter().filter(is_due).max_by_key(|it| it.number);
    Ok(newest.filter(|_| !bot.is_removed && !bot.is_orphaned()))
}

fn has_other_owners(bot: &Bot, outcome: &Outcome) -> bool {
    let (now, then) = (&bot.hand_in.students, &outcome.hand_in.students);
    let is_known = |one: &Student| then.iter().any(|it| it == one || it.is_listed_as(one));
    bot.is_removed || now.len() != then.len() || !now.iter().all(is_known)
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
