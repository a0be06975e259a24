//! Finds the bots of a ladder that the submissions in a download are new versions of.

use dealer_classroom::Submission;
use dealer_results::{
    HandIn, Student,
    ladder::{Author, Bot},
    roster::{is_same_id, is_same_name, is_same_team},
};

/// For each submission, the bot that it is a version of. A student on the roster has their own bot
/// or none. The rest are matched by what the download says, and never to a namesake's bot.
pub fn match_submissions<'a>(
    bots: &'a [Bot],
    all: &[Submission],
    authors: &[Vec<Author>],
) -> Vec<Option<&'a Bot>> {
    let owned_by = |person| bots.iter().find(|bot| bot.owners.iter().any(|it| it.id == person));
    let of_enrolled = |authors: &Vec<Author>| authors.iter().find_map(|it| owned_by(it.person?));
    let mut matches: Vec<Option<&Bot>> = authors.iter().map(of_enrolled).collect();

    let is_unenrolled =
        |bot: &&Bot| !bot.owners.is_empty() && bot.owners.iter().all(|it| !it.is_enrolled());
    let mut free: Vec<&Bot> = bots.iter().filter(is_unenrolled).collect();
    let tests: [fn(&Submission, &Bot) -> bool; 3] = [
        |new, bot| new.origin == bot.origin && !are_strangers(&new.hand_in, &bot.hand_in),
        |new, bot| share_an_id(&new.hand_in, &bot.hand_in),
        |new, bot| {
            let is_owner = |one: &Student| {
                bot.hand_in.students.iter().any(|it| is_same_name(&it.name, &one.name))
            };
            (new.name == bot.name
                || is_same_team(&new.hand_in.team, &bot.hand_in.team)
                || new.hand_in.students.iter().any(is_owner))
                && !new.is_surely_not(&bot.origin)
                && !are_strangers(&new.hand_in, &bot.hand_in)
        },
    ];
    for is_match in tests {
        for ((new, authors), found) in all.iter().zip(authors).zip(&mut matches) {
            if found.is_none() && authors.iter().all(|author| author.person.is_none()) {
                *found = free.iter().position(|bot| is_match(new, bot)).map(|it| free.remove(it));
            }
        }
    }
    matches
}

fn ids(hand_in: &HandIn) -> impl Iterator<Item = &str> {
    hand_in.students.iter().flat_map(Student::ids)
}

fn share_an_id(one: &HandIn, other: &HandIn) -> bool {
    ids(one).any(|own| ids(other).any(|id| is_same_id(own, id)))
}

/// Whether both have ids, and none in common.
fn are_strangers(one: &HandIn, other: &HandIn) -> bool {
    ids(one).next().is_some() && ids(other).next().is_some() && !share_an_id(one, other)
}
