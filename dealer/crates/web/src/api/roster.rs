//! The organiser's roster, and the sign-in links.

use std::{collections::HashSet, sync::Arc};

use dealer_common::{
    files::Sheet,
    text::{count, some_of},
};
use dealer_report::csv::{encode, escape_formula};
use dealer_results::{Student, roster::Roster};
use serde_json::json;

use crate::{
    accounts::{ORGANISER, check_distinct, key_of, sign_in_link},
    http::{Answer, Call, Refusal, Reply},
    site::Site,
};

/// Replaces the roster. Links belong to ids, so those of a student who stays or returns still work.
pub fn load(site: &Arc<Site>, call: &Call) -> Answer {
    let sheet = Sheet::parse(&call.file, call.optional("file").unwrap_or("The roster"))?;
    let students = Roster::of(&sheet)?.students;
    check_distinct(&students)?;
    let earlier = site.ladder.roster()?;
    site.ladder.set_roster(&students)?;
    site.accounts.read_roster()?;
    site.clear_caches();
    let listed: HashSet<String> = students.iter().map(key_of).collect();
    let gone = earlier.iter().filter(|student| !listed.contains(&key_of(student)));
    let gone: Vec<&str> = gone.map(|student| &*student.name).collect();
    let mut text = format!("The roster has {}.", count(students.len(), "student"));
    if !gone.is_empty() {
        text += &format!(
            " No longer on it, and unable to sign in: {}. Their bots play until you remove them.",
            some_of(&gone)
        );
    }
    Ok(Reply::done(text))
}

/// Only hashes are stored, so each download makes new links.
pub fn links_for_all(site: &Arc<Site>, call: &Call) -> Answer {
    let students = site.accounts.read_roster()?;
    if students.is_empty() {
        return Err(Refusal::not_now("There is no roster yet. Load one first."));
    }
    check_distinct(&students)?;
    let tokens = site.accounts.issue(&students.iter().map(key_of).collect::<Vec<_>>())?;
    let row = |(Student { name, id, email, team, .. }, token): (&Student, &String)| {
        let link = sign_in_link(&call.base, token);
        [name, id, email, team, &link].map(|cell| escape_formula(cell)).to_vec()
    };
    let titles = ["name", "id", "email", "team", "link"].map(str::to_owned).to_vec();
    let rows = [titles].into_iter().chain(students.iter().zip(&tokens).map(row));
    Ok(Reply::csv("links.csv", encode(rows.collect())?))
}

/// Revokes one person's links, and makes a new one.
pub fn link_for_one(site: &Arc<Site>, call: &Call) -> Answer {
    let person = call.text("person")?;
    if person != ORGANISER {
        find(site, person)?;
    }
    let token = site.accounts.replace(person)?;
    Ok(Reply::json(&json!({"link": sign_in_link(&call.base, &token), "token": token})))
}

pub fn revoke(site: &Arc<Site>, call: &Call) -> Answer {
    let student = find(site, call.text("person")?)?;
    site.accounts.revoke(&key_of(&student))?;
    site.tables.leave(&key_of(&student));
    Ok(Reply::done(format!("{} is signed out everywhere, and has no link.", student.name)))
}

fn find(site: &Site, person: &str) -> Result<Student, Refusal> {
    let students = site.accounts.read_roster()?;
    check_distinct(&students)?;
    let found = students.into_iter().find(|student| key_of(student) == person);
    found.ok_or_else(|| Refusal::missing("That student is not on the roster. Reload the page."))
}
