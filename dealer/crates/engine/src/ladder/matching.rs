//! Finds the bots of a ladder that the submissions in a download are new versions of.

use dealer_classroom::Submission;
use dealer_common::Result;
use dealer_results::{
    HandIn, Student,
    ladder::{Bot, Ladder, is_owner},
    roster::{is_same_id, is_same_team},
};

/// For each submission, the bot that it is a version of. No bot is given twice, or to a namesake.
pub fn match_submissions(ladder: &Ladder, all: &[Submission]) -> Result<Vec<Option<Bot>>> {
    let mut bots = ladder.bots()?;
    bots.retain(|bot| !bot.is_staff);
    let tests: [fn(&Submission, &Bot) -> bool; 3] = [
        |new, bot| new.origin == bot.origin && !are_strangers(&new.hand_in, &bot.hand_in),
        |new, bot| {
            let is_known = |it: &&Student| !it.id.is_empty() || !it.team.is_empty();
            new.hand_in.students.iter().filter(is_known).any(|it| is_owner(it, &bot.hand_in))
        },
        |new, bot| {
            (new.name == bot.name
                || new.hand_in.students.iter().any(|it| is_owner(it, &bot.hand_in)))
                && !new.is_surely_not(&bot.origin)
                && !are_strangers(&new.hand_in, &bot.hand_in)
        },
    ];
    let mut matches = vec![None; all.len()];
    for is_match in tests {
        for (new, found) in all.iter().zip(&mut matches).filter(|(_, it)| it.is_none()) {
            *found = bots.iter().position(|bot| is_match(new, bot)).map(|it| bots.remove(it));
        }
    }
    Ok(matches)
}

/// Whether both have ids, and none in common.
fn are_strangers(one: &HandIn, other: &HandIn) -> bool {
    let [own, others] =
        [one, other].map(|it| Vec::from_iter(it.students.iter().flat_map(Student::ids)));
    let is_shared = |id: &&str| others.iter().any(|other| is_same_id(id, other));
    !own.is_empty()
        && !others.is_empty()
        && !own.iter().any(is_shared)
        && !is_same_team(&one.team, &other.team)
}
