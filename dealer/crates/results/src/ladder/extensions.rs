//! The later deadlines that single students, teams and bots are given.

use dealer_common::{
    Result, bad_input,
    text::{printable, some_of, suggestion},
};
use rusqlite::Connection;

use super::{
    bots::read_bots,
    database::{DbResult, execute, raise_revision},
    folder::Ladder,
    ids::PersonId,
    people::{Person, read_people, write_person},
    time::Time,
};
use crate::{
    roster::{is_same_id, is_same_name},
    teams::team_key,
};

/// The people whom `name` stands for: one student, a team, or the owners of a bot.
fn find_people(db: &Connection, name: &str) -> DbResult<Vec<Person>> {
    let (people, bots) = (read_people(db, "1", &[])?, read_bots(db)?);
    let bot = bots.iter().find(|bot| bot.name == name).map(|bot| bot.id);
    let matching = |test: &dyn Fn(&Person) -> bool| -> Vec<Person> {
        let is_present = |one: &&Person| one.is_enrolled() || one.bot.is_some();
        people.iter().filter(is_present).filter(|one| test(one)).cloned().collect()
    };
    let by_id = matching(&|one| one.details().ids().any(|id| is_same_id(id, name)));
    let by_name = matching(&|one| is_same_name(&one.details().name, name));
    let team = matching(&|one| one.is_enrolled() && team_key(one.team()) == team_key(name));
    let owners = matching(&|one| bot.is_some() && one.bot == bot);

    // Each student who fits is a meaning of their own, and a team or a bot is one meaning.
    let students = by_id.into_iter().chain(by_name).map(|one| vec![one]);
    let mut meanings: Vec<Vec<Person>> = students.chain([team, owners]).collect();
    meanings.retain(|meaning| !meaning.is_empty());
    let shares_a_bot = |one: &Person, other: &Person| {
        one.id == other.id || (one.bot.is_some() && one.bot == other.bot)
    };
    let shown = printable(name);
    match meanings.first().filter(|_| !name.trim().is_empty()) {
        Some(first) if meanings.iter().all(|it| shares_a_bot(&it[0], &first[0])) => {
            Ok(first.clone())
        }
        Some(_) => {
            let describe = |meaning: &Vec<Person>| meaning[0].details().label();
            let all: Vec<String> = meanings.iter().map(describe).collect();
            Err(bad_input!("`{shown}` could mean {}; give an id or an email", some_of(&all)))?
        }
        None => {
            let names: Vec<String> = people.iter().map(|one| one.details().name).collect();
            let advice = suggestion(name, names.iter().map(String::as_str));
            Err(bad_input!(
                "this ladder has no student, team or bot `{shown}`, and a newcomer must first be on a \
                 --roster; {advice}"
            ))?
        }
    }
}

impl Ladder {
    /// The people who have a deadline of their own.
    pub fn extensions(&self) -> Result<Vec<Person>> {
        self.read(|db| read_people(db, "extension NOT NULL", &[]))
    }

    /// Gives each named student, team or bot a later deadline, or takes it away. Either all names
    /// are found and changed, or none is.
    pub fn extend(&self, extensions: &[(String, Option<Time>)]) -> Result<()> {
        self.write(|db| {
            for (name, extension) in extensions {
                for person in find_people(db, name)? {
                    write_person(db, &Person { extension: *extension, ..person })?;
                }
            }
            raise_revision(db)
        })
    }

    /// Like [`Self::extend`], for a student who is known by their identity.
    pub fn extend_person(&self, person: PersonId, extension: Option<Time>) -> Result<()> {
        self.write(|db| {
            execute(db, "UPDATE students SET extension = ? WHERE id = ?", &[&extension, &person])?;
            raise_revision(db)
        })
    }
}
