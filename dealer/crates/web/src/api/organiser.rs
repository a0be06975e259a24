//! The organiser's page: settings, bots, the queue, errors of the host, and marks.

use std::sync::{Arc, Mutex};

use axum::{Json, extract::State};
use dealer_classroom::marks::{self, Measure, ScaleSpec};
use dealer_common::{Event, Monitor, files::read_text, lock, text::printable_lines};
use dealer_results::Student;
use dealer_results::ladder::{Bot, GameFilter, Settings, Time, Version, parse_time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Reply, SiteState, blocking, costly, done, private::BotName, take_slot, uploads::UploadState,
};
use crate::{
    accounts::key_of, limits::MAX_UPLOAD_BYTES, names::Names, refusal::Refusal, request::Fields,
    site::Site, user::Organiser,
};

const MAX_MARKS_BYTES: u64 = 16 << 20;

#[derive(Serialize, TS)]
pub struct OrganiserOverview {
    settings: LadderSettings,
    has_url: bool,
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
    let student = |student: Student| {
        let (key, Student { name, id, team, .. }) = (key_of(&student), student);
        RosterRow { name, id, team, has_link: with_links.contains(&key), key }
    };
    let bot = |bot: &Bot| ManagedBot {
        name: bot.name.clone(),
        shown: names.shown(bot).to_owned(),
        alias: bot.alias.clone(),
        staff: bot.is_staff,
        removed: bot.is_removed,
        works: bot.playing.is_some(),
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

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct MarksRequest {
    by: Option<String>,
    scale: Option<String>,
}

/// What `dealer grade` writes as marks.csv, and its warnings.
#[derive(Serialize, TS)]
pub struct Marks {
    csv: String,
    warnings: Vec<String>,
}

pub async fn marks(
    State(site): SiteState,
    Organiser(user): Organiser,
    Fields(form): Fields<MarksRequest>,
) -> Reply<Json<Marks>> {
    let slot = take_slot(&site.costly_requests, &user.visitor.key())?;
    costly(slot, move || grade(&site, &form).map(Json)).await
}

fn grade(site: &Site, form: &MarksRequest) -> Reply<Marks> {
    let by = form.by.as_deref().unwrap_or("rating");
    let by = Measure::ALL.into_iter().find(|measure| measure.name() == by);
    let by =
        by.ok_or_else(|| Refusal::bad_request("Marks go by rating, score, win_rate or points."))?;
    let scale = form.scale.as_deref().filter(|text| !text.is_empty());
    let scale = scale.map(|text| ScaleSpec::parse(text, by)).transpose()?;
    let options = marks::Options { by, scale, sheet: None, column: None, partial: false };

    let warnings = Arc::new(Mutex::new(Vec::new()));
    let collected = warnings.clone();
    let monitor = Monitor::new(move |event| {
        if let Event::Warning(text) = event {
            lock(&collected).push(text.to_owned());
        }
    });
    let (_marking, dir) = (lock(&site.marking), site.ladder.dir());
    let results = site.ladder.results(&site.game, GameFilter::None, &monitor)?;
    dealer_report::grade(&results, &options, &monitor)?;
    let csv = read_text(&dir.join("marks.csv"), MAX_MARKS_BYTES)?;
    let warnings = lock(&warnings).clone();
    Ok(Marks { csv, warnings })
}
