//! What only a bot's authors and the organiser may read: builds, checks, faults, stderr and the coach.

use std::collections::HashSet;

use axum::{Json, extract::State};
use dealer_common::text::printable_lines;
use dealer_games::SeatFault;
use dealer_report::{
    coach::Coach,
    html::{CoachFinding, CoachReview, proof_counts},
};
use dealer_results::Results;
use dealer_results::ladder::{GameFilter, Version};
use dealer_results::stats::Detail;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Reply, SiteState, blocking,
    bots::{VersionQuery, chosen_version},
    costly,
    games::label,
    standings::VersionResults,
    take_slot,
    uploads::{Check, UploadState, checks},
};
use crate::{
    names::Names,
    refusal::Refusal,
    request::Fields,
    site::Site,
    user::{SignedIn, User},
};

/// How many of the latest games with a fault are searched for different mistakes.
const FAULTY_GAMES: usize = 100;
/// The coach reviews only this many of the latest games, so that it answers in a second or two.
const REVIEWED_GAMES: usize = 100;

#[derive(Deserialize, TS)]
pub struct BotName {
    pub name: String,
}

#[derive(Serialize, TS)]
pub struct UploadedVersion {
    state: UploadState,
    file: String,
    /// The student who uploaded it, if the organiser did not add it.
    uploader: Option<String>,
    playing: bool,
    #[serde(flatten)]
    results: VersionResults,
}

/// Lists every upload of a bot, whether it works or not.
pub async fn versions(
    State(site): SiteState,
    SignedIn(user): SignedIn,
    Fields(query): Fields<BotName>,
) -> Reply<Json<Vec<UploadedVersion>>> {
    blocking(move || {
        let names = Names::of(&site.ladder)?;
        let bot = names.find_private(&user.visitor, &query.name)?;
        let describe = |version: &Version| UploadedVersion {
            state: version.state.into(),
            file: version.file.clone(),
            uploader: version.uploader.clone(),
            playing: bot.playing == Some(version.id) && !bot.is_removed,
            results: VersionResults::of(version),
        };
        Ok(Json(site.ladder.versions(&bot.name)?.iter().map(describe).collect()))
    })
    .await
}

fn find_version(site: &Site, user: &User, query: &VersionQuery) -> Reply<Version> {
    let names = Names::of(&site.ladder)?;
    let versions = site.ladder.versions(&names.find_private(&user.visitor, &query.name)?.name)?;
    let chosen = chosen_version(&versions, query.version)?.cloned();
    chosen.ok_or_else(|| Refusal::not_found("This bot has no version yet."))
}

#[derive(Serialize, TS)]
pub struct VersionDetails {
    /// Why the version does not work. It is empty if it does.
    reason: String,
    output: String,
    /// What the dealer had to guess in order to build it.
    choices: Vec<String>,
    checks: Vec<Check>,
    faults: Vec<FaultExample>,
    stderr: String,
}

#[derive(Serialize, TS)]
struct FaultExample {
    /// A default move was played, and the game went on.
    forgiven: bool,
    game: String,
    seat: usize,
    round: u32,
    kind: String,
    detail: String,
    evidence: String,
}

pub async fn version(
    State(site): SiteState,
    SignedIn(user): SignedIn,
    Fields(query): Fields<VersionQuery>,
) -> Reply<Json<VersionDetails>> {
    blocking(move || {
        let version = find_version(&site, &user, &query)?;
        let outcome = site.ladder.outcome(version.id)?;
        Ok(Json(VersionDetails {
            reason: printable_lines(&outcome.reason),
            output: printable_lines(&outcome.output),
            checks: checks(&outcome),
            choices: outcome.choices,
            faults: fault_examples(&site, &version)?,
            stderr: printable_lines(&site.ladder.log(version.id)?),
        }))
    })
    .await
}

/// Finds the latest example of each different mistake that the version has made.
fn fault_examples(site: &Site, version: &Version) -> Reply<Vec<FaultExample>> {
    let (mut examples, mut seen) = (Vec::new(), HashSet::new());
    for game in site.ladder.recent_games(version.id, true, None, FAULTY_GAMES)? {
        for (place, SeatFault { seat, round, fault }) in game.record.all_faults().enumerate() {
            let forgiven = place < game.record.forgiven.len();
            let is_own = game.record.seats[*seat] == version.id;
            if is_own && seen.insert((fault.kind, fault.cause.clone(), forgiven)) {
                examples.push(FaultExample {
                    forgiven,
                    game: label(game.id),
                    seat: *seat,
                    round: *round,
                    kind: fault.kind.to_string(),
                    detail: fault.detail.clone(),
                    evidence: fault.evidence().trim_matches('\n').to_owned(),
                });
            }
        }
    }
    Ok(examples)
}

pub async fn coach(
    State(site): SiteState,
    SignedIn(user): SignedIn,
    Fields(query): Fields<VersionQuery>,
) -> Reply<Json<CoachReview>> {
    let slot = take_slot(&site.costly_requests, &user.visitor.key())?;
    costly(slot, move || review(&site, find_version(&site, &user, &query)?).map(Json)).await
}

fn review(site: &Site, Version { id, bot, number, tally, .. }: Version) -> Reply<CoachReview> {
    let filter = GameFilter::LatestOf(id, REVIEWED_GAMES);
    let results = site.ladder.results(&site.game, filter, &site.monitor)?;
    let config = results.config();
    let replaced = format!("{bot}@{number}");
    let entrant = config.plan.entrants.iter().position(|entrant| {
        entrant.revision == number && (entrant.name == bot || entrant.name == replaced)
    });
    let entrant = entrant.ok_or(Refusal::conflict("This version has played no games yet."))?;
    let mut coach = Coach::for_one(config, entrant, None);
    results.read(Detail::Totals, &mut coach)?;
    let review = coach.review(&results, &site.monitor)?.swap_remove(entrant);
    let scope = match tally.games > REVIEWED_GAMES as u64 {
        true => format!("Only the latest {REVIEWED_GAMES} games count here. {}", review.scope),
        false => review.scope,
    };
    let findings = review.findings.iter().map(|it| CoachFinding::new(it, it.game.into()));
    Ok(CoachReview { scope, findings: findings.collect(), proofs: proof_counts(&review.proofs) })
}
