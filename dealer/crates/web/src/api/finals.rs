//! The final that the organiser starts and follows, and the marks that come from it.

use std::{
    fs,
    path::{MAIN_SEPARATOR, PathBuf},
};

use axum::{
    Json,
    body::Body,
    extract::{Path, State},
    response::Response,
};
use dealer_classroom::marks::{Marking, Measure, Options, ScaleSpec};
use dealer_common::{
    Context,
    files::{temporary_folder, write_atomically},
};
use dealer_engine::ladder::FinalOptions;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Reply, SiteState, blocking, costly, done, take_slot};
use crate::{
    accounts::Visitor,
    finals::{FinalJob, FinalState},
    limits::{MAX_FINAL_GAMES, MAX_ROSTER_BYTES},
    refusal::Refusal,
    request::{Fields, QueryFields, read_body},
    site::Site,
    streaming::attachment,
    user::Organiser,
};

/// The files of a final that the organiser can download.
const FILES: [&str; 6] =
    ["marks.csv", "gradebook.csv", "feedback.zip", "standings.csv", "report.html", "public.html"];

/// It is `null` before the first final.
pub async fn state(State(site): SiteState, _: Organiser) -> Reply<Json<Option<FinalState>>> {
    blocking(move || {
        Ok(Json(site.finals.state(&site.ladder)?.map(|it| it.reworded(|text| site.for_page(text)))))
    })
    .await
}

#[derive(Deserialize, TS)]
pub struct NewFinal {
    games_per_bot: u32,
    gauntlet: bool,
}

pub async fn start(
    State(site): SiteState,
    Organiser(user): Organiser,
    Fields(NewFinal { games_per_bot, gauntlet }): Fields<NewFinal>,
) -> Reply<String> {
    if !(1..=MAX_FINAL_GAMES).contains(&games_per_bot) {
        return Err(Refusal::bad_request(format!(
            "A final has from 1 to {MAX_FINAL_GAMES} games for each bot."
        )));
    }
    let options =
        FinalOptions { games_per_bot: Some(games_per_bot), gauntlet, ..FinalOptions::default() };
    blocking(move || {
        site.arena()?;
        site.finals.begin(&site.ladder, FinalJob::New(options))?;
        let against = if gauntlet { "the staff bots" } else { "everyone" };
        site.log_change(
            &user.visitor,
            &format!("started a final against {against}, with {games_per_bot} games for each bot"),
        );
        done("The final has begun.")
    })
    .await
}

/// Finishes the latest final, with the bots that have come or changed under an extension.
pub async fn update(State(site): SiteState, Organiser(user): Organiser) -> Reply<String> {
    blocking(move || {
        site.arena()?;
        site.finals.begin(&site.ladder, FinalJob::Update)?;
        site.log_change(&user.visitor, "went on with the latest final");
        done("The final goes on.")
    })
    .await
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct MarksQuery {
    by: Option<String>,
    scale: Option<String>,
    /// What `--beats` takes, with commas between several.
    beats: Option<String>,
    /// The title of the sheet's column that takes the marks.
    column: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Marks {
    /// The marks as a table of text.
    table: String,
    /// What `dealer grade` says besides.
    messages: Vec<String>,
    /// The names of the files that can now be downloaded.
    files: Vec<&'static str>,
}

/// Marks the latest final. The body is the course site's own sheet, or else empty.
pub async fn marks(
    State(site): SiteState,
    Organiser(user): Organiser,
    QueryFields(query): QueryFields<MarksQuery>,
    body: Body,
) -> Reply<Json<Marks>> {
    let sheet = read_body(body, MAX_ROSTER_BYTES).await?;
    let slot = take_slot(&site.costly_requests, &user.visitor.key())?;
    costly(slot, move || grade(&site, &user.visitor, query, &sheet).map(Json)).await
}

fn grade(site: &Site, visitor: &Visitor, query: MarksQuery, sheet: &[u8]) -> Reply<Marks> {
    let [by, scale, column] =
        [query.by, query.scale, query.column].map(|it| it.filter(|it| !it.is_empty()));
    let given = [("by", &by), ("scale", &scale), ("for beating", &query.beats)].into_iter();
    let given = given.filter_map(|(name, text)| {
        Some(format!("; {name} {}", text.as_ref().filter(|it| !it.is_empty())?))
    });
    let change = format!("worked out the marks{}", String::from_iter(given));
    let by = Measure::ALL.into_iter().find(|it| it.name() == by.as_deref().unwrap_or("score"));
    let by =
        by.ok_or_else(|| Refusal::bad_request("Marks go by score, rating, win_rate or points."))?;
    let scale = scale.map(|text| ScaleSpec::parse(&text, by)).transpose()?;
    let beats = query.beats.iter().flat_map(|text| text.split(',')).map(str::trim);
    let beats =
        beats.filter(|it| !it.is_empty()).map(|it| it.parse().map_err(Refusal::bad_request));
    let beats = beats.collect::<Result<_, _>>()?;
    let scratch = temporary_folder()?;
    let path: Option<PathBuf> = (!sheet.is_empty()).then(|| scratch.path().join("the sheet"));
    path.iter().try_for_each(|path| write_atomically(path, sheet))?;
    let options =
        Options { marking: Marking { by, scale, beats }, sheet: path, column, partial: false };
    let folder = format!("{}{MAIN_SEPARATOR}", scratch.path().display());
    let (dir, table, messages) =
        site.finals.grade(&site.ladder, &options).map_err(|mut refusal| {
            refusal.text = refusal.text.replace(&folder, "");
            refusal
        })?;
    site.log_change(visitor, &change);
    Ok(Marks {
        table: site.for_page(&table),
        messages: messages.iter().map(|text| site.for_page(text)).collect(),
        files: FILES.into_iter().filter(|it| dir.join(it).exists()).collect(),
    })
}

pub async fn download(
    State(site): SiteState,
    _: Organiser,
    Path(name): Path<String>,
) -> Reply<Response> {
    blocking(move || {
        let path = site.finals.latest(&site.ladder).map(|(_, dir)| dir.join(&name));
        let path = path.filter(|path| FILES.contains(&&*name) && path.exists());
        let path = path.ok_or_else(|| Refusal::not_found("The latest final has no such file."))?;
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(attachment(None, "application/octet-stream", bytes))
    })
    .await
}
