//! The organiser's roster, and the sign-in links.

use std::collections::HashSet;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use dealer_classroom::read_roster;
use dealer_common::csv::{encode, escape_formula};
use dealer_common::{
    files::Sheet,
    text::{count, some_of},
};
use dealer_results::Student;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Reply, SiteState, blocking, done};
use crate::{
    accounts::{ORGANISER, check_distinct, key_of, sign_in_link},
    limits::MAX_ROSTER_BYTES,
    refusal::Refusal,
    request::{Fields, QueryFields, read_body},
    site::Site,
    user::Organiser,
};

#[derive(Deserialize, TS)]
pub struct RosterQuery {
    /// The name of the file, for error messages.
    #[ts(optional)]
    file: Option<String>,
}

/// Replaces the roster. Links belong to ids, so those of a student who stays or returns still work.
pub async fn load(
    State(site): SiteState,
    _: Organiser,
    QueryFields(query): QueryFields<RosterQuery>,
    body: Body,
) -> Reply<String> {
    let csv = read_body(body, MAX_ROSTER_BYTES).await?;
    blocking(move || replace_roster(&site, &csv, query.file.as_deref().unwrap_or("The roster")))
        .await
}

fn replace_roster(site: &Site, csv: &[u8], file_name: &str) -> Reply<String> {
    let sheet = Sheet::parse(csv, file_name)?;
    let students = read_roster(&sheet)?.students;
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
    done(text)
}

/// Only hashes are stored, so each download makes new links.
pub async fn links_for_all(State(site): SiteState, Organiser(user): Organiser) -> Reply<Response> {
    let csv = blocking(move || links_csv(&site, &user.base_url)).await?;
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"links.csv\""),
    ];
    Ok((headers, csv).into_response())
}

fn links_csv(site: &Site, base_url: &str) -> Reply<Vec<u8>> {
    let students = site.accounts.read_roster()?;
    if students.is_empty() {
        return Err(Refusal::conflict("There is no roster yet. Load one first."));
    }
    check_distinct(&students)?;
    let tokens = site.accounts.issue(&students.iter().map(key_of).collect::<Vec<_>>())?;
    let row = |(Student { name, id, email, team, .. }, token): (&Student, &String)| {
        let link = sign_in_link(base_url, token);
        [name, id, email, team, &link].map(|cell| escape_formula(cell)).to_vec()
    };
    let titles = ["name", "id", "email", "team", "link"].map(str::to_owned).to_vec();
    let rows = [titles].into_iter().chain(students.iter().zip(&tokens).map(row));
    Ok(encode(rows.collect())?)
}

#[derive(Deserialize, TS)]
pub struct PersonKey {
    person: String,
}

#[derive(Serialize, TS)]
pub struct NewLink {
    link: String,
    token: String,
}

/// Revokes one person's links, and makes a new one.
pub async fn link_for_one(
    State(site): SiteState,
    Organiser(user): Organiser,
    Fields(PersonKey { person }): Fields<PersonKey>,
) -> Reply<Json<NewLink>> {
    blocking(move || {
        if person != ORGANISER {
            find(&site, &person)?;
        }
        let token = site.accounts.replace(&person)?;
        Ok(Json(NewLink { link: sign_in_link(&user.base_url, &token), token }))
    })
    .await
}

pub async fn revoke(
    State(site): SiteState,
    _: Organiser,
    Fields(PersonKey { person }): Fields<PersonKey>,
) -> Reply<String> {
    blocking(move || {
        let student = find(&site, &person)?;
        site.accounts.revoke(&person)?;
        site.browser_games.leave(&person);
        done(format!("{} is signed out everywhere, and has no link.", student.name))
    })
    .await
}

fn find(site: &Site, person: &str) -> Reply<Student> {
    let students = site.accounts.read_roster()?;
    check_distinct(&students)?;
    let found = students.into_iter().find(|student| key_of(student) == person);
    found.ok_or_else(|| Refusal::not_found("That student is not on the roster. Reload the page."))
}
