//! The organiser's page: settings, bots, the queue, and errors of the host.

use axum::{Json, extract::State};
use dealer_common::text::printable_lines;
use dealer_results::{
    Student,
    ladder::{Bot, Person, Settings, Time, Version, parse_time},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Reply, SiteState, blocking, done, private::BotName, uploads::UploadState};
use crate::{
    accounts::key_of, limits::MAX_UPLOAD_BYTES, names::Names, refusal::Refusal, request::Fields,
    site::Site, user::Organiser,
};

#[derive(Serialize, TS)]
pub struct OrganiserOverview {
    settings: LadderSettings,
    has_url: bool,
    can_undo_roster: bool,
    /// How many games the referee has yet to judge.
    owed_games: usize,
    students: Vec<RosterRow>,
    bots: Vec<ManagedBot>,
    queue: Vec<QueuedUpload>,
    /// The time and text of each error of the host, newest first.
    troubles: Vec<(Time, String)>,
}

#[derive(Serialize, TS)]
struct LadderSettings {
    deadline: Option<Time>,
    paused: bool,
    aliases: bool,
    upload_bytes: u64,
    uploads_per_hour: u32,
    queue_length: u32,
}

#[derive(Serialize, TS)]
struct RosterRow {
    name: String,
    id: String,
    team: String,
    has_link: bool,
    /// The name of their bot.
    bot: Option<String>,
    /// A later deadline of their own.
    extension: Option<Time>,
    /// What identifies the student in a request about their links.
    key: String,
}

#[derive(Serialize, TS)]
struct ManagedBot {
    name: String,
    /// The name or the alias, whichever the other pages use.
    shown: String,
    alias: String,
    staff: bool,
    removed: bool,
    works: bool,
    /// It is empty for a staff bot, and for one that a roster has left to nobody.
    owners: Vec<String>,
}

#[derive(Serialize, TS)]
struct QueuedUpload {
    bot: String,
    version: u32,
    time: Time,
    state: UploadState,
    /// The error of the host that keeps it from being built.
    trouble: Option<String>,
}

pub async fn overview(State(site): SiteState, _: Organiser) -> Reply<Json<OrganiserOverview>> {
    blocking(move || read_overview(&site).map(Json)).await
}

fn read_overview(site: &Site) -> Reply<OrganiserOverview> {
    let (names, with_links) = (Names::of(&site.ladder)?, site.accounts.people_with_links());
    let student = |person: Person| {
        let bot =
            names.bots.iter().find(|bot| person.bot == Some(bot.id)).map(|bot| bot.name.clone());
        let (key, Student { name, id, team, .. }) =
            (key_of(&person), person.listed.unwrap_or_default());
        RosterRow {
            name,
            id,
            team,
            has_link: with_links.contains(&key),
            bot,
            extension: person.extension,
            key,
        }
    };
    let bot = |bot: &Bot| ManagedBot {
        name: bot.name.clone(),
        shown: names.shown(bot).to_owned(),
        alias: bot.alias.clone(),
        staff: bot.is_staff,
        removed: bot.is_removed,
        works: bot.playing.is_some(),
        owners: bot.hand_in.students.iter().map(Student::label).collect(),
    };
    let upload = |Version { bot, number, time, state, trouble, .. }| QueuedUpload {
        bot,
        version: number,
        time,
        state: state.into(),
        trouble,
    };
    let host_errors = site.host_errors().into_iter();
    let Settings {
        deadline, paused, aliases, upload_bytes, uploads_per_hour, queue_length, ..
    } = site.ladder.settings()?;
    Ok(OrganiserOverview {
        settings: LadderSettings {
            deadline,
            paused,
            aliases,
            upload_bytes,
            uploads_per_hour,
            queue_length,
        },
        can_undo_roster: site.ladder.can_undo_roster()?,
        owed_games: site.ladder.owed()?.len(),
        has_url: site.address.is_public(),
        students: site.accounts.read_roster()?.into_iter().map(student).collect(),
        bots: names.bots.iter().map(bot).collect(),
        queue: site.ladder.queue()?.into_iter().map(upload).collect(),
        troubles: host_errors.map(|(time, text)| (time, printable_lines(&text))).collect(),
    })
}

/// Only the settings that are given are changed.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SettingsChange {
    /// A time, or `none` to remove the deadline.
    deadline: Option<String>,
    paused: Option<bool>,
    aliases: Option<bool>,
    upload_bytes: Option<u64>,
    uploads_per_hour: Option<u32>,
    queue_length: Option<u32>,
}

pub async fn change_settings(
    State(site): SiteState,
    _: Organiser,
    Fields(change): Fields<SettingsChange>,
) -> Reply<String> {
    let deadline = change.deadline.map(|text| (text != "none").then(|| parse_time(&text)));
    let deadline = deadline.map(Option::transpose).transpose()?;
    check_range("upload_bytes", change.upload_bytes, MAX_UPLOAD_BYTES)?;
    check_range("uploads_per_hour", change.uploads_per_hour, 1000)?;
    check_range("queue_length", change.queue_length, 10_000)?;
    blocking(move || {
        site.ladder.change_settings(|settings| {
            *settings = Settings {
                deadline: deadline.unwrap_or(settings.deadline),
                paused: change.paused.unwrap_or(settings.paused),
                aliases: change.aliases.unwrap_or(settings.aliases),
                upload_bytes: change.upload_bytes.unwrap_or(settings.upload_bytes),
                uploads_per_hour: change.uploads_per_hour.unwrap_or(settings.uploads_per_hour),
                queue_length: change.queue_length.unwrap_or(settings.queue_length),
                ..settings.clone()
            }
        })?;
        site.clear_caches();
        done("Saved.")
    })
    .await
}

fn check_range(field: &str, value: Option<impl Into<u64>>, max: u64) -> Reply<()> {
    match value.is_none_or(|value| (1..=max).contains(&value.into())) {
        true => Ok(()),
        false => Err(Refusal::bad_request(format!("`{field}` must be from 1 to {max}."))),
    }
}

/// This and [`restore`] take the bot's real name, even while aliases are on.
pub async fn remove(
    State(site): SiteState,
    _: Organiser,
    Fields(BotName { name }): Fields<BotName>,
) -> Reply<String> {
    blocking(move || {
        site.ladder.remove(&name)?;
        site.clear_caches();
        done(format!("{name} no longer plays or takes uploads. Its games are kept."))
    })
    .await
}

pub async fn restore(
    State(site): SiteState,
    _: Organiser,
    Fields(BotName { name }): Fields<BotName>,
) -> Reply<String> {
    blocking(move || {
        site.ladder.restore(&name)?;
        site.clear_caches();
        done(format!("{name} is back on the ladder."))
    })
    .await
}
