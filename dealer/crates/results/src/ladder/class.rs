//! Which of a ladder's bots belongs to which students.

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    Class, HandIn, Override, Site, Student,
    roster::{Roster, is_same_team},
};
use dealer_common::Result;
use rusqlite::Connection;

use super::{
    bots::{Bot, read_bots},
    database::{DbResult, execute, meta, raise_revision, set_meta, to_json},
    folder::Ladder,
};

/// The roster, the overrides and the course site.
pub fn read_class(db: &Connection) -> DbResult<Class> {
    meta(db, "class")
}

/// Whether a student of the roster is among those who handed this in, or in their team.
pub fn is_owner(student: &Student, hand_in: &HandIn) -> bool {
    let is_same = |own: &Student| {
        own.is_listed_as(student)
            && (!student.id.is_empty() || student.email.is_empty() || own.email == student.email)
    };
    is_same_team(&hand_in.team, &student.team) || hand_in.students.iter().any(is_same)
}

/// The student's bot. Their team's bot is preferred to one that they had alone.
pub(super) fn bot_of<'a>(student: &Student, bots: &'a [Bot]) -> Option<&'a Bot> {
    let own = bots.iter().filter(|bot| !bot.is_staff && is_owner(student, &bot.hand_in));
    own.min_by_key(|bot| (!is_same_team(&bot.hand_in.team, &student.team), bot.is_removed))
}

/// Gives the students of each bot their details and team mates from the roster.
pub(super) fn apply_roster(db: &Connection) -> DbResult<()> {
    let Class { enrolled, site, .. } = read_class(db)?;
    let roster = Roster { students: enrolled, ..Roster::default() };
    if roster.students.is_empty() {
        return Ok(());
    }
    let mut bots = read_bots(db)?;
    bots.retain(|bot| !bot.is_staff);
    let hand_ins: Vec<&HandIn> = bots.iter().map(|bot| &bot.hand_in).collect();
    let mut places = roster.identify(site, &hand_ins).into_iter();
    for Bot { name, hand_in: before, .. } in &bots {
        let own: Vec<_> = places.by_ref().take(before.students.len()).collect();
        let hand_in = with_details(before, &own, &roster);
        if hand_in != *before {
            execute(
                db,
                "UPDATE bots SET hand_in = ? WHERE name = ?",
                &[&to_json(&hand_in)?, name],
            )?;
        }
    }
    Ok(())
}

/// `places` has the place on the roster of each of the hand-in's students.
fn with_details(hand_in: &HandIn, places: &[Option<usize>], roster: &Roster) -> HandIn {
    let mut hand_in = hand_in.clone();
    if let ([None], Some(&member)) = (places, roster.team_of(&hand_in).first())
        && hand_in.team.is_empty()
    {
        // The hand-in is named after a team, so the one name in it is not that of a student.
        (hand_in.team, hand_in.students) = (roster.students[member].team.clone(), Vec::new());
    }
    for (student, place) in hand_in.students.iter_mut().zip(places) {
        place.inspect(|&place| student.take_details(&roster.students[place]));
        if hand_in.team.is_empty() {
            hand_in.team.clone_from(&student.team);
        }
    }
    // A student who has moved to another team gets that team's mark, and is dropped from this one.
    let team = hand_in.team.clone();
    hand_in.students.retain(|it| it.team.is_empty() || is_same_team(&it.team, &team));
    for mate in roster.students.iter().filter(|it| is_same_team(&it.team, &team)) {
        if !hand_in.students.iter().any(|own| own.is_listed_as(mate)) {
            hand_in.students.push(mate.clone());
        }
    }
    hand_in
}

impl Ladder {
    pub fn roster(&self) -> Result<Vec<Student>> {
        Ok(self.read(read_class)?.enrolled)
    }

    /// Replaces the roster, and finds its students among the owners of the bots.
    pub fn set_roster(&self, students: &[Student]) -> Result<()> {
        self.write(|db| {
            set_meta(db, "class", &Class { enrolled: students.to_vec(), ..read_class(db)? })?;
            apply_roster(db)?;
            raise_revision(db)
        })
    }

    /// The name of the student's bot, or their team's.
    pub fn bot_of(&self, student: &Student) -> Result<Option<String>> {
        Ok(bot_of(student, &self.bots()?).map(|bot| bot.name.clone()))
    }

    /// Keeps what later downloads need, and the paths that bots must not read.
    pub fn note_class(
        &self,
        overrides: BTreeMap<String, Override>,
        site: Option<Site>,
        secrets: &[PathBuf],
    ) -> Result<()> {
        self.write(|db| {
            let class = read_class(db)?;
            set_meta(db, "class", &Class { overrides, site: site.or(class.site), ..class })?;
            let mut all: Vec<PathBuf> = meta(db, "secrets")?;
            all.retain(|path| !secrets.contains(path));
            set_meta(db, "secrets", &[&all, secrets].concat())
        })
    }

    /// The roster, the overrides and the course site, without anyone's hand-ins.
    pub fn class_settings(&self) -> Result<Class> {
        self.read(read_class)
    }
}
