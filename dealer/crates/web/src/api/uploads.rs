//! A student's upload, and what becomes of it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use dealer_common::{
    Error, Result,
    text::{count, printable_lines},
};
use dealer_engine::ladder::{Added, Outcome, State, Version, VersionId};
use serde_json::{Value, json};
use tokio::{task::spawn_blocking, time::sleep};

use crate::{
    accounts::upload_key,
    http::{Answer, Call, Refusal, Reply, Stream},
    names::Names,
    site::Site,
};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A proxy ends a reply that stays silent for a minute.
const REPEAT_AFTER: Duration = Duration::from_secs(20);
const FOLLOW_FOR: Duration = Duration::from_secs(300);

/// Refuses what can be refused before the file is read.
pub fn check_allowed(site: &Site, call: &Call) -> Result<(), Refusal> {
    site.arena()?;
    site.ladder.check_may_upload(call.student()?).map_err(|error| match error {
        Error::Input(why) => Refusal::not_now(format!("You cannot upload now: {why}.")),
        other => other.into(),
    })
}

/// The first line of the reply acknowledges the upload. Unless `follow` is false, more lines follow
/// until it has been built and checked.
pub fn upload(site: &Arc<Site>, call: &Call) -> Answer {
    let follows = call.parsed_if_given("follow")?.unwrap_or(true);
    let Added { version, is_new } =
        site.ladder.upload(call.student()?, call.text("file")?, &call.file)?;
    if version.number == 1 {
        site.visitors.clear();
    }
    let receipt = match is_new {
        true => format!("Stored as version {}.", version.number),
        false => format!("That is the same as version {}, so nothing has changed.", version.number),
    };
    if !follows {
        return Ok(Reply::done(receipt));
    }
    let mut follower = Follower {
        site: site.clone(),
        id: version.id,
        receipt: Some(receipt),
        said: (String::new(), Instant::now()),
        began: Instant::now(),
        is_done: false,
    };
    Ok(Reply::streamed(Stream::new(async move |mut sender| {
        while let Some(line) = follower.next_line().await
            && sender.send_data((printable_lines(&line) + "\n").into()).await.is_ok()
        {}
    })))
}

struct Follower {
    site: Arc<Site>,
    id: VersionId,
    receipt: Option<String>,
    said: (String, Instant),
    began: Instant,
    is_done: bool,
}

impl Follower {
    async fn next_line(&mut self) -> Option<String> {
        if self.receipt.is_some() || self.is_done {
            return self.receipt.take();
        }
        while self.began.elapsed() < FOLLOW_FOR {
            let (site, id) = (self.site.clone(), self.id);
            let Ok(Ok((line, is_done))) = spawn_blocking(move || report(&site, id)).await else {
                break;
            };
            if line != self.said.0 || self.said.1.elapsed() > REPEAT_AFTER {
                (self.said, self.is_done) = ((line.clone(), Instant::now()), is_done);
                return Some(line);
            }
            sleep(LOOK_EVERY).await;
        }
        self.is_done = true;
        Some("The upload is safe. Its result will be on the site's page `My bot`.".to_owned())
    }
}

/// How a version stands, and whether that is final.
fn report(site: &Site, id: VersionId) -> Result<(String, bool)> {
    let version = site.ladder.version(id)?;
    let status = status(site, &version)?;
    if matches!(version.state, State::Queued | State::Building) {
        return Ok((status, false));
    }
    let Outcome { reason, output, choices, check } = site.ladder.outcome(id)?;
    let checks = checks(check.as_ref()).map(|check| {
        let [status, name, detail] =
            ["status", "name", "detail"].map(|key| check[key].as_str().unwrap_or_default());
        format!("  {status:<7} {name}{}{detail}", if detail.is_empty() { "" } else { ": " })
    });
    let lines = choices.into_iter().chain(checks).chain([reason, output, status]);
    Ok((lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"), true))
}

fn checks(verdict: Option<&Value>) -> impl Iterator<Item = &Value> {
    verdict.and_then(|verdict| verdict["checks"].as_array()).into_iter().flatten()
}

/// A sentence or two on a version, the same for the page and the terminal.
fn status(site: &Site, version: &Version) -> Result<String> {
    let number = version.number;
    Ok(match version.state {
        State::Queued | State::Building if version.trouble.is_some() => format!(
            "Version {number} is waiting, because the host cannot build it now. That is not its \
             fault, and it will be tried again. Tell the organiser if this lasts."
        ),
        State::Queued => {
            match site.ladder.queue()?.iter().take_while(|other| other.id != version.id).count() {
                0 => format!("Version {number} is next to be built…"),
                ahead => format!("Version {number} is waiting behind {}…", count(ahead, "upload")),
            }
        }
        State::Building => format!("Version {number} is being built and checked…"),
        State::Works => {
            let check = site.ladder.outcome(version.id)?.check;
            match checks(check.as_ref()).filter(|one| one["status"] == "failed").count() {
                0 => format!("Version {number} works."),
                failed => format!(
                    "Version {number} works, but it failed {}, so it may forfeit games.",
                    count(failed, "check")
                ),
            }
        }
        State::Broken => {
            let playing = site.ladder.bot(&version.bot)?.playing;
            let playing = playing.map(|id| site.ladder.version(id)).transpose()?;
            let kept = playing.map(|it| format!(" Version {} plays on.", it.number));
            format!(
                "Version {number} does not work: fix it and upload again.{}",
                kept.unwrap_or_default()
            )
        }
    })
}

/// How to upload, and how the latest upload stands.
pub fn progress(site: &Arc<Site>, call: &Call) -> Answer {
    let (names, settings) = (Names::of(&site.ladder)?, site.ladder.settings()?);
    let bot = names.own(&call.visitor)?;
    let latest =
        bot.map(|bot| site.ladder.versions(&bot.name)).transpose()?.and_then(|mut it| it.pop());
    let key = upload_key(call.token.as_deref().unwrap_or_default());
    Ok(Reply::json(&json!({
        "bot": bot.map(|bot| names.shown(bot)),
        "status": latest.as_ref().map(|version| status(site, version)).transpose()?,
        "state": latest.as_ref().map(|version| version.state.name()),
        "version": latest.as_ref().map(|version| version.number),
        "refusal": check_allowed(site, call).err().map(|refusal| refusal.text),
        "most_bytes": settings.upload_bytes,
        "most_size": ByteSize(settings.upload_bytes).to_string(),
        "uploads_per_hour": settings.uploads_per_hour,
        "deadline": settings.deadline,
        "curl": format!(
            "curl -sSN --fail-with-body -H \"Authorization: Bearer {key}\" {}upload/ -T bot.zip",
            call.base
        ),
    })))
}
