//! A student's upload, and what becomes of it.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json,
    body::Body,
    extract::{self, Path},
    response::{IntoResponse, Response},
};
use bytesize::ByteSize;
use dealer_common::{
    Error, Result,
    text::{count, printable_lines},
};

use dealer_results::ladder::{Added, Bot, Outcome, Person, State, Time, Version, VersionId};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::{task::spawn_blocking, time::sleep};
use ts_rs::TS;

use super::{Reply, SiteState, blocking, costly, done, take_slot};
use crate::{
    accounts::{key_of, upload_key},
    names::Names,
    refusal::Refusal,
    request::{Fields, QueryFields, read_body},
    site::Site,
    user::{SignedInStudent, Uploader},
};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// An unchanged status is repeated this often, since a proxy ends a reply that is silent for a minute.
const REPEAT_AFTER: Duration = Duration::from_secs(20);
const FOLLOW_FOR: Duration = Duration::from_secs(300);

#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum UploadState {
    Queued,
    Building,
    Works,
    Broken,
}

impl From<State> for UploadState {
    fn from(state: State) -> Self {
        match state {
            State::Queued => Self::Queued,
            State::Building => Self::Building,
            State::Works => Self::Works,
            State::Broken => Self::Broken,
        }
    }
}

/// One line of what `dealer check` found.
#[derive(Default, Deserialize, Serialize, TS)]
#[serde(default)]
pub struct Check {
    name: String,
    status: String,
    detail: String,
}

pub fn checks(outcome: &Outcome) -> Vec<Check> {
    let stored = outcome.check.as_ref().map(|verdict| &verdict["checks"]);
    stored.and_then(|checks| Vec::deserialize(checks).ok()).unwrap_or_default()
}

/// Makes the checks that do not need the file, so that a refused upload is not read at all.
fn check_allowed(site: &Site, student: &Person) -> Reply<()> {
    site.arena()?;
    site.ladder.check_may_upload(student.id).map_err(|error| match error {
        Error::Input(why) => Refusal::conflict(format!("You cannot upload now: {why}.")),
        other => other.into(),
    })
}

#[derive(Deserialize, TS)]
pub struct UploadQuery {
    follow: Option<bool>,
}

/// The first line of the reply acknowledges the upload. Unless `follow` is false, more lines follow
/// until it has been built and checked.
pub async fn upload(
    extract::State(site): SiteState,
    Uploader(student): Uploader,
    Path(file_name): Path<String>,
    QueryFields(query): QueryFields<UploadQuery>,
    body: Body,
) -> Reply<Response> {
    let slot = take_slot(&site.transfers, &key_of(&student))?;
    let limit = blocking({
        let (site, student) = (site.clone(), student.clone());
        move || {
            check_allowed(&site, &student)?;
            Ok(site.ladder.settings()?.upload_bytes)
        }
    })
    .await?;
    let contents = read_body(body, limit).await?;
    let Added { version, is_new } = costly(slot, {
        let site = site.clone();
        move || {
            let added = site.ladder.upload(student.id, &file_name, &contents)?;
            if added.version.number == 1 {
                site.visitors.clear();
            }
            Ok(added)
        }
    })
    .await?;
    let receipt = match is_new {
        true => format!("Stored as version {}.", version.number),
        false => format!("That is the same as version {}, so nothing has changed.", version.number),
    };
    if query.follow == Some(false) {
        return Ok(done(receipt).into_response());
    }
    let now = Instant::now();
    let follower =
        Follower { site, id: version.id, said: (String::new(), now), began: now, is_done: false };
    // The body owns the follower, so the polling stops as soon as the client leaves.
    let statuses = stream::unfold(follower, async |mut it| Some((it.next_line().await?, it)));
    let lines = stream::iter([receipt]).chain(statuses);
    let body = Body::from_stream(lines.map(|it| Ok::<_, Infallible>(printable_lines(&it) + "\n")));
    // Without the second header, nginx would hold the lines back until the last.
    let headers = [("content-type", "text/plain; charset=utf-8"), ("x-accel-buffering", "no")];
    Ok((headers, body).into_response())
}

/// Polls an upload's status until it is final.
struct Follower {
    site: Arc<Site>,
    id: VersionId,
    /// The last line that was sent, and when.
    said: (String, Instant),
    began: Instant,
    is_done: bool,
}

impl Follower {
    async fn next_line(&mut self) -> Option<String> {
        if self.is_done {
            return None;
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
            sleep(POLL_INTERVAL).await;
        }
        self.is_done = true;
        Some("The upload is safe. Its result will be on the site's page `My bot`.".to_owned())
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        if !self.is_done {
            tracing::debug!("the client left before its upload was checked");
        }
    }
}

/// Returns what to tell the client about a version, and whether that is final.
fn report(site: &Site, id: VersionId) -> Result<(String, bool)> {
    let version = site.ladder.version(id)?;
    let status = status(site, &version)?;
    if matches!(version.state, State::Queued | State::Building) {
        return Ok((status, false));
    }
    let outcome = site.ladder.outcome(id)?;
    let checks = checks(&outcome).into_iter().map(|Check { status, name, detail }| {
        format!("  {status:<7} {name}{}{detail}", if detail.is_empty() { "" } else { ": " })
    });
    let Outcome { reason, output, choices, .. } = outcome;
    let lines = choices.into_iter().chain(checks).chain([reason, output, status]);
    Ok((lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"), true))
}

/// Describes a version's state in a sentence or two, for both the page and the terminal.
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
            let checks = checks(&site.ladder.outcome(version.id)?);
            match checks.iter().filter(|check| check.status == "failed").count() {
                0 if !version.faults.is_empty() => {
                    format!("Version {number} plays, but it has forfeited games.")
                }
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

/// The version that plays, if it forfeits games.
#[derive(Serialize, TS)]
struct Forfeits {
    version: u32,
    forfeited: u64,
    games: u64,
    /// The latest other version that has played without a fault.
    sound_version: Option<u32>,
}

fn forfeits(bot: &Bot, versions: &[Version]) -> Option<Forfeits> {
    let playing = versions.iter().find(|it| bot.playing == Some(it.id) && !it.faults.is_empty())?;
    let sound = versions.iter().rfind(|it| it.tally.games > 0 && it.faults.is_empty());
    Some(Forfeits {
        version: playing.number,
        forfeited: playing.faults.values().sum(),
        games: playing.tally.games,
        sound_version: sound.map(|it| it.number),
    })
}

#[derive(Deserialize, TS)]
pub struct VersionChoice {
    version: u32,
}

/// Makes an earlier version of the student's own bot the one that plays.
pub async fn go_back(
    extract::State(site): SiteState,
    SignedInStudent(_, student): SignedInStudent,
    Fields(VersionChoice { version }): Fields<VersionChoice>,
) -> Reply<String> {
    blocking(move || {
        site.ladder.go_back(student.id, version)?;
        site.clear_caches();
        done(format!("Version {version} plays again, until your next upload."))
    })
    .await
}

/// How to upload, and the state of the latest upload.
#[derive(Serialize, TS)]
pub struct UploadProgress {
    bot: Option<String>,
    status: Option<String>,
    state: Option<UploadState>,
    version: Option<u32>,
    /// The number of the version that plays.
    playing: Option<u32>,
    forfeits: Option<Forfeits>,
    /// Why an upload would be refused now.
    refusal: Option<String>,
    max_bytes: u64,
    max_size: String,
    uploads_per_hour: u32,
    deadline: Option<Time>,
    curl: String,
}

pub async fn progress(
    extract::State(site): SiteState,
    SignedInStudent(user, student): SignedInStudent,
) -> Reply<Json<UploadProgress>> {
    blocking(move || {
        let (names, settings) = (Names::of(&site.ladder)?, site.ladder.settings()?);
        let bot = names.own(&user.visitor)?;
        let versions = bot.map(|bot| site.ladder.versions(&bot.name)).transpose()?;
        let latest = versions.as_ref().and_then(|versions| versions.last());
        let key = upload_key(user.token.as_deref().unwrap_or_default());
        Ok(Json(UploadProgress {
            bot: bot.map(|bot| names.shown(bot).to_owned()),
            status: latest.map(|version| status(&site, version)).transpose()?,
            state: latest.map(|version| version.state.into()),
            version: latest.map(|version| version.number),
            playing: versions.iter().flatten().find(|it| bot.is_some_and(|bot| bot.playing == Some(it.id))).map(|it| it.number),
forfeits: bot.zip(versions.as_ref()).and_then(|(bot, all)| forfeits(bot, all)),
refusal: check_allowed(&site, &student).err().map(|refusal| refusal.text),
            max_bytes: settings.upload_bytes,
            max_size: ByteSize(settings.upload_bytes).to_string(),
            uploads_per_hour: settings.uploads_per_hour,
            deadline: site.ladder.deadline_of(student.id)?,
            curl: format!(
                "curl -sSN --fail-with-body -H \"Authorization: Bearer {key}\" {}upload/ -T bot.zip",
                user.base_url
            ),
        }))
    })
    .await
}
