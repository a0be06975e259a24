//! Matches submissions to a roster, and merges each team's submissions into one entrant.

use std::{
    collections::{HashMap, HashSet},
    time::SystemTime,
};

use dealer_common::text::{list, some_of};
use dealer_results::{
    HandIn, Site, Student,
    roster::{Roster, Teams, is_same_id, is_same_name, is_same_team, team_key},
};
use walkdir::WalkDir;

use crate::{
    download::Download,
    submission::{Submission, with_distinct_names},
};

impl Download {
    /// Gives the students their details and teams from the roster.
    pub fn apply_roster(&mut self, roster: &Roster) {
        let hand_ins: Vec<&HandIn> = self.submissions.iter().map(|it| &it.hand_in).collect();
        let mut rows = roster.identify(self.site, &hand_ins).into_iter();
        let (teams, mut present) = (roster.teams(), HashSet::new());
        for Submission { hand_in, .. } in &mut self.submissions {
            let mut own: Vec<_> = rows.by_ref().take(hand_in.students.len()).collect();
            enrol(hand_in, &mut own, roster, &teams, self.site);
            present.extend(own.into_iter().flatten());
        }
        let mut joined = join(std::mem::take(&mut self.submissions));
        for Submission { hand_in, .. } in joined.iter_mut().filter(|it| !it.hand_in.team.is_empty())
        {
            let mates = teams.of(hand_in).iter().filter(|&&row| present.insert(row));
            hand_in.students.extend(mates.map(|&row| roster.students[row].clone()));
        }
        let absent = (0..).zip(&roster.students).filter(|(row, _)| !present.contains(row));
        self.absent.extend(absent.map(|(_, student)| student.clone()));
        self.submissions = with_distinct_names(joined);
    }
}

/// Copies details from the roster into a hand-in. `rows` gives the roster row of each of its
/// students.
fn enrol(
    hand_in: &mut HandIn,
    rows: &mut [Option<usize>],
    roster: &Roster,
    all_teams: &Teams,
    site: Option<Site>,
) {
    let team = all_teams.of(hand_in);
    if let ([None], Some(&first)) = (&*rows, team.first())
        && hand_in.team.is_empty()
    {
        // The hand-in is named after a team rather than a student, so replace that name with a
        // member's.
        let given = hand_in.students.remove(0);
        let is_sender = |row: &&usize| is_same_id(&roster.students[**row].id, &given.id);
        let sender = team.iter().find(is_sender).map_or(first, |row| *row);
        hand_in.team.clone_from(&roster.students[sender].team);
        hand_in
            .students
            .push(Student { uploads: given.uploads, ..roster.students[sender].clone() });
        rows[0] = Some(sender);
        return;
    }
    let mut teams: Vec<&str> = Vec::new();
    for (student, row) in hand_in.students.iter_mut().zip(&*rows) {
        let Some(listed) = row.map(|row| &roster.students[row]) else {
            hand_in.flags.push(format!("{} is not on the roster", student.name));
            continue;
        };
        if site == Some(Site::Canvas)
            && listed.team.is_empty()
            && listed.name != listed.id
            && !is_same_name(&student.name, &listed.name)
        {
            hand_in.flags.push(format!(
                "Canvas names it {}, with the id of {}; if that is a group, give the roster a \
                 `team` column",
                student.name, listed.name
            ));
        }
        if !listed.team.is_empty() && !teams.iter().any(|it| is_same_team(it, &listed.team)) {
            teams.push(&listed.team);
        }
        student.take_details(listed);
    }
    match teams[..] {
        [] => {}
        [team] => team.clone_into(&mut hand_in.team),
        _ => hand_in.flags.push(format!("the roster has its students in {}", list(teams))),
    }
}

/// Merges the submissions of each team into one, which is named after the team.
pub fn join(submissions: Vec<Submission>) -> Vec<Submission> {
    let (mut alone, mut teams) = (Vec::new(), Vec::<Vec<Submission>>::new());
    let mut places = HashMap::new();
    for submission in submissions {
        if submission.hand_in.team.is_empty() {
            alone.push(submission);
            continue;
        }
        let place = *places.entry(team_key(&submission.hand_in.team)).or_insert(teams.len());
        teams.resize_with(teams.len().max(place + 1), Vec::new);
        teams[place].push(submission);
    }
    alone.into_iter().chain(teams.into_iter().filter_map(latest)).collect()
}

/// Returns the latest of a team's submissions, credited to the students of all of them.
fn latest(mut all: Vec<Submission>) -> Option<Submission> {
    let team = all.first()?.hand_in.team.clone();
    let is_dated = all.iter().all(|it| it.time.is_some());
    if all.len() > 1 {
        // The key is cached because `last_change` reads the disk.
        all.sort_by_cached_key(|it| (it.time.filter(|_| is_dated), last_change(it)));
    }
    let mut chosen = all.pop()?;
    if !all.is_empty() {
        let hash = chosen.hash();
        let differing: Vec<&str> =
            all.iter().filter(|it| it.hash() != hash).map(|it| &*it.name).collect();
        if !differing.is_empty() {
            let (name, others) = (&chosen.name, some_of(&differing));
            let choice =
                format!("The team's latest submission plays: that of {name}, not {others}.");
            chosen.hand_in.choices.insert(0, choice);
            chosen.hand_in.flags.extend((!is_dated).then(|| {
                format!(
                    "{name} seems to have handed in after {others}, going only by file dates; if \
                     that is wrong, remove the submissions that should not play"
                )
            }));
        }
    }
    for other in all {
        chosen.hand_in.flags.extend(other.hand_in.flags);
        for student in other.hand_in.students {
            if !chosen.hand_in.students.iter().any(|it| it.is_listed_as(&student)) {
                chosen.hand_in.students.push(student);
            }
        }
    }
    chosen.hand_in.students.sort_by(|a, b| (&a.name, &a.id).cmp(&(&b.name, &b.id)));
    (chosen.name, chosen.origin) = (team.clone(), format!("{team}/team"));
    chosen.hand_in.team = team;
    Some(chosen)
}

fn last_change(submission: &Submission) -> Option<SystemTime> {
    let entries = submission.files.iter().flat_map(WalkDir::new).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}
