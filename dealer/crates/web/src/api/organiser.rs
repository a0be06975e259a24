//! The organiser's page: settings, bots, the queue, the host's trouble and marks.

use std::sync::{Arc, Mutex};

use dealer_common::{Event, Monitor, files::read_text, lock, text::printable_lines};
use dealer_engine::ladder::{Bot, Settings, Shown, Version, parse_time};
use dealer_report::grading::{self, Measure, ScaleSpec};
use dealer_results::Student;
use serde_json::{Value, json};

use crate::{
    accounts::key_of,
    http::{Answer, Call, Refusal, Reply},
    limits::MAX_UPLOAD_BYTES,
    names::Names,
    site::Site,
};

const MAX_MARKS_BYTES: u64 = 16 << 20;

pub fn overview(site: &Arc<Site>, _: &Call) -> Answer {
    let (names, with_links) = (Names::of(&site.ladder)?, site.accounts.people_with_links());
    let student = |student: &Student| {
        let (Student { name, id, team, .. }, key) = (student, key_of(student));
        json!({"name": name, "id": id, "team": team, "has_link": with_links.contains(&key), "key": key})
    };
    let bot = |bot: &Bot| {
        json!({
            "name": bot.name, "shown": names.shown(bot), "alias": bot.alias, "staff": bot.is_staff,
            "removed": bot.is_removed, "works": bot.playing.is_some(),
        })
    };
    let upload = |Version { bot, number, time, state, trouble, .. }: &Version| json!({"bot": bot, "version": number, "time": time, "state": state.name(), "trouble": trouble});
    let troubles =
        site.troubles().into_iter().map(|(time, text)| json!([time, printable_lines(&text)]));
    Ok(Reply::json(&json!({
        "settings": site.ladder.settings()?,
        "has_url": site.address.is_public(),
        "students": site.accounts.read_roster()?.iter().map(student).collect::<Value>(),
        "bots": names.bots.iter().map(bot).collect::<Value>(),
        "queue": site.ladder.queue()?.iter().map(upload).collect::<Value>(),
        "troubles": troubles.collect::<Value>(),
    })))
}

/// Changes the settings that are given. A `deadline` of `none` removes it.
pub fn change_settings(site: &Arc<Site>, call: &Call) -> Answer {
    let deadline = call.optional("deadline").map(|text| (text != "none").then(|| parse_time(text)));
    let deadline = deadline.map(Option::transpose).transpose()?;
    let (paused, aliases) = (call.parsed_if_given("paused")?, call.parsed_if_given("aliases")?);
    let upload_bytes = within(call, "upload_bytes", MAX_UPLOAD_BYTES)?;
    let uploads_per_hour = within(call, "uploads_per_hour", 1000)?;
    let queue_length = within(call, "queue_length", 10_000)?;
    site.ladder.change_settings(|settings| {
        *settings = Settings {
            deadline: deadline.unwrap_or(settings.deadline),
            paused: paused.unwrap_or(settings.paused),
            aliases: aliases.unwrap_or(settings.aliases),
            upload_bytes: upload_bytes.unwrap_or(settings.upload_bytes),
            uploads_per_hour: uploads_per_hour.map_or(settings.uploads_per_hour, |it| it as u32),
            queue_length: queue_length.map_or(settings.queue_length, |it| it as u32),
            ..settings.clone()
        }
    })?;
    site.clear_caches();
    Ok(Reply::done("Saved."))
}

fn within(call: &Call, key: &str, most: u64) -> Result<Option<u64>, Refusal> {
    match call.parsed_if_given(key)? {
        Some(value) if !(1..=most).contains(&value) => {
            Err(Refusal::bad(format!("`{key}` must be from 1 to {most}.")))
        }
        value => Ok(value),
    }
}

/// `name` is the bot's real name, here and in [`restore`].
pub fn remove(site: &Arc<Site>, call: &Call) -> Answer {
    let name = call.text("name")?;
    site.ladder.remove(name)?;
    site.clear_caches();
    Ok(Reply::done(format!("{name} plays no more, and takes no uploads. Its games stay.")))
}

pub fn restore(site: &Arc<Site>, call: &Call) -> Answer {
    let name = call.text("name")?;
    site.ladder.restore(name)?;
    site.clear_caches();
    Ok(Reply::done(format!("{name} is back on the ladder.")))
}

/// What `dealer grade` writes as marks.csv, and its warnings.
pub fn marks(site: &Arc<Site>, call: &Call) -> Answer {
    let by = call.optional("by").unwrap_or("rating");
    let by = Measure::ALL.into_iter().find(|measure| measure.name() == by);
    let by = by.ok_or_else(|| Refusal::bad("Marks go by rating, score, win_rate or points."))?;
    let scale = call.optional("scale").map(|text| ScaleSpec::parse(text, by)).transpose()?;
    let options = grading::Options { by, scale, sheet: None, column: None, partial: false };

    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = warnings.clone();
    let monitor = Monitor::new(move |event| {
        if let Event::Warning(text) = event {
            lock(&heard).push(text.to_owned());
        }
    });
    let (_marking, dir) = (lock(&site.marking), site.ladder.dir());
    let config = Arc::new(site.ladder.as_run(&site.game, Shown::None)?);
    grading::grade(dir, &config, &options, &monitor)?;
    let csv = read_text(&dir.join("marks.csv"), MAX_MARKS_BYTES)?;
    Ok(Reply::json(&json!({"csv": csv, "warnings": *lock(&warnings)})))
}
