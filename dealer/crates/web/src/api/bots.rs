//! What anyone may know of one bot.

use std::sync::Arc;

use dealer_common::json::rounded;
use dealer_engine::ladder::{Opponent, Point, State, Version};
use serde_json::{Value, json};

use super::standings::results;
use crate::{
    http::{Answer, Call, Refusal, Reply},
    names::Names,
    site::Site,
};

/// A chart shows no more than this.
const MAX_POINTS: usize = 400;

/// Its working versions, its history, and whom the version in `version` has met.
pub fn bot(site: &Arc<Site>, call: &Call) -> Answer {
    let names = Names::of(&site.ladder)?;
    let bot = names.find(call.text("name")?)?;
    let versions = working_versions(site, &bot.name)?;
    let chosen = chosen_version(&versions, call)?;
    let mut met = chosen.map_or(Ok(Vec::new()), |it| site.ladder.head_to_head(it.id))?;
    // Versions that have been replaced would crowd out the opponents that matter now.
    met.retain(|it| names.bots.iter().any(|bot| bot.playing == Some(it.id)));
    let opponent = |Opponent { bot, number, ahead, level, behind, .. }: &Opponent| json!({"name": names.shown_for(bot), "version": number, "met": [ahead, level, behind]});
    Ok(Reply::json(&json!({
        "staff": bot.is_staff,
        "removed": bot.is_removed,
        "versions": versions.iter().map(results).collect::<Value>(),
        "version": chosen.map(|it| it.number),
        "history": history(&site.ladder.history(&bot.name)?),
        "opponents": met.iter().map(opponent).collect::<Value>(),
    })))
}

pub fn working_versions(site: &Site, bot: &str) -> Result<Vec<Version>, Refusal> {
    let mut versions = site.ladder.versions(bot)?;
    versions.retain(|version| version.state == State::Works);
    Ok(versions)
}

/// The one that the field `version` names, or else the last.
pub fn chosen_version<'a>(
    versions: &'a [Version],
    call: &Call,
) -> Result<Option<&'a Version>, Refusal> {
    let Some(number) = call.parsed_if_given::<u32>("version")? else { return Ok(versions.last()) };
    let found = versions.iter().find(|version| version.number == number);
    found.map(Some).ok_or_else(|| Refusal::missing("There is no such version of this bot."))
}

/// Evenly thinned, but with both ends of each version.
fn history(points: &[Point]) -> Value {
    let step = points.len().div_ceil(MAX_POINTS).max(1);
    let of_version = points.chunk_by(|one, next| one.version == next.version);
    let kept = of_version.flat_map(|all| {
        all.iter().enumerate().filter(move |(place, _)| place % step == 0 || place + 1 == all.len())
    });
    let point = |(_, it): (usize, &Point)| {
        json!([
            it.time,
            it.version,
            it.games,
            rounded(it.rating),
            rounded(it.low),
            rounded(it.high)
        ])
    };
    kept.map(point).collect()
}
