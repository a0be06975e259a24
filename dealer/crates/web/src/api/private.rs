//! What only a bot's authors and the organiser may read: builds, checks, faults, stderr and the coach.

use std::{collections::HashSet, sync::Arc};

use dealer_common::text::printable_lines;
use dealer_engine::ladder::{Shown, Version};
use dealer_games::SeatFault;
use dealer_report::{coach::Coach, html::proof_counts};
use dealer_results::stats::{Detail, summarise};
use serde_json::{Value, json};

use super::{bots::chosen_version, games::label, standings::results};
use crate::{
    http::{Answer, Call, Refusal, Reply},
    names::Names,
    site::Site,
};

/// How many of the latest games with a fault are searched for different mistakes.
const FAULTY_GAMES: usize = 100;
/// The coach reviews the latest games, and few enough to answer in a second or two.
const REVIEWED_GAMES: usize = 100;

/// Every upload, whether it works or not.
pub fn versions(site: &Arc<Site>, call: &Call) -> Answer {
    let names = Names::of(&site.ladder)?;
    let bot = names.find_private(call)?;
    let describe = |version: &Version| {
        let mut described = results(version);
        described["state"] = version.state.name().into();
        described["file"] = version.file.clone().into();
        described["playing"] = (bot.playing == Some(version.id) && !bot.is_removed).into();
        described
    };
    Ok(Reply::json(&site.ladder.versions(&bot.name)?.iter().map(describe).collect()))
}

fn find_version(site: &Site, call: &Call) -> Result<Version, Refusal> {
    let names = Names::of(&site.ladder)?;
    let versions = site.ladder.versions(&names.find_private(call)?.name)?;
    let chosen = chosen_version(&versions, call)?.cloned();
    chosen.ok_or_else(|| Refusal::missing("This bot has no version yet."))
}

pub fn version(site: &Arc<Site>, call: &Call) -> Answer {
    let version = find_version(site, call)?;
    let outcome = site.ladder.outcome(version.id)?;
    Ok(Reply::json(&json!({
        "reason": printable_lines(&outcome.reason),
        "output": printable_lines(&outcome.output),
        "choices": outcome.choices,
        "checks": outcome.check.as_ref().map(|check| &check["checks"]),
        "faults": faults(site, &version)?,
        "stderr": printable_lines(&site.ladder.log(version.id)?),
    })))
}

/// The latest example of each of its mistakes.
fn faults(site: &Site, version: &Version) -> Result<Vec<Value>, Refusal> {
    let (mut examples, mut seen) = (Vec::new(), HashSet::new());
    for game in site.ladder.recent_games(version.id, true, None, FAULTY_GAMES)? {
        for SeatFault { seat, round, fault } in &game.record.faults {
            let is_own = game.record.seats[*seat] == version.id;
            if is_own && seen.insert((fault.kind, fault.cause.clone())) {
                examples.push(json!({
                    "game": label(game.id), "seat": seat, "round": round, "kind": fault.kind,
                    "detail": fault.detail, "evidence": fault.evidence().trim_matches('\n'),
                }));
            }
        }
    }
    Ok(examples)
}

pub fn coach(site: &Arc<Site>, call: &Call) -> Answer {
    let Version { id, bot, number, tally, .. } = find_version(site, call)?;
    let config = Arc::new(site.ladder.as_run(&site.game, Shown::LatestOf(id, REVIEWED_GAMES))?);
    let replaced = format!("{bot}@{number}");
    let entrant = config.plan.entrants.iter().position(|entrant| {
        entrant.revision == number && (entrant.name == bot || entrant.name == replaced)
    });
    let entrant = entrant.ok_or(Refusal::not_now("This version has played no games yet."))?;
    let mut coach = Coach::for_one(&config, entrant, None);
    let (dir, monitor) = (site.ladder.dir(), &site.monitor);
    let (_, journal) = summarise(dir, &config, monitor, Detail::Totals, &mut coach)?;
    let review = coach.review(&config, &journal, monitor)?.swap_remove(entrant);
    let scope = match tally.games > REVIEWED_GAMES as u64 {
        true => format!("Only the latest {REVIEWED_GAMES} games count here. {}", review.scope),
        false => review.scope,
    };
    Ok(Reply::json(&json!({
        "scope": scope,
        "findings": review.findings,
        "proofs": proof_counts(&review.proofs),
    })))
}
