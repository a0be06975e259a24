//! Lists of finished games, and their replays. Neither has the evidence of a fault.

use std::sync::Arc;

use dealer_engine::ladder::{GameId, PlayedGame};
use dealer_report::html::game_json;
use serde_json::{Value, json};

use super::bots::{chosen_version, working_versions};
use crate::{
    http::{Answer, Call, Refusal, Reply},
    names::Names,
    site::Site,
};

const PAGE: usize = 30;
/// How many games one request looks through for those against a given bot.
const SEARCHED: usize = 1500;

/// The latest games of the bot `by`. `before` in the answer leads to older ones, if there may be any.
pub fn list(site: &Arc<Site>, call: &Call) -> Answer {
    let names = Names::of(&site.ladder)?;
    let versions = working_versions(site, &names.find(call.text("by")?)?.name)?;
    let against = call.optional("against").map(|name| names.find(name)).transpose()?;
    let only_faults = call.parsed_if_given("faults")?.unwrap_or(false);
    let (before, most) = (call.parsed_if_given("before")?, against.map_or(PAGE, |_| SEARCHED));
    let found = match chosen_version(&versions, call)? {
        Some(version) => site.ladder.recent_games(version.id, only_faults, before, most)?,
        None => Vec::new(),
    };
    let fits = |game: &&PlayedGame| {
        against.is_none_or(|bot| game.seats.iter().any(|(name, _)| *name == bot.name))
    };
    let listed: Vec<_> = found.iter().filter(fits).take(PAGE).collect();
    let last = match listed.len() {
        PAGE => listed.last().copied(),
        _ => found.last().filter(|_| found.len() == most),
    };
    Ok(Reply::json(&json!({
        "games": listed.iter().map(|game| entry(&names, game)).collect::<Value>(),
        "before": last.map(|game| game.record.number),
    })))
}

/// A rated game is named by its number, and a challenge by `c` and its number.
pub fn label(id: GameId) -> String {
    match id {
        GameId::Rated(number) => number.to_string(),
        GameId::Challenge(number) => format!("c{number}"),
    }
}

fn parse_label(label: &str) -> Option<GameId> {
    match label.strip_prefix('c') {
        Some(number) => number.parse().ok().map(GameId::Challenge),
        None => label.parse().ok().map(GameId::Rated),
    }
}

/// A game's line in a list.
pub fn entry(names: &Names, PlayedGame { id, time, record, seats }: &PlayedGame) -> Value {
    let player = |(name, version): &(String, u32)| json!({"name": names.shown_for(name), "version": version});
    json!({
        "number": label(*id),
        "time": time,
        "cell": record.cell,
        "players": seats.iter().map(player).collect::<Value>(),
        "ranks": record.ranks,
        "winners": record.winners,
        "rounds": record.rounds,
        "faults": record.faults.iter().map(|it| json!([it.seat, it.fault.kind])).collect::<Value>(),
    })
}

pub fn replay(site: &Arc<Site>, call: &Call) -> Answer {
    let id = parse_label(call.text("game")?);
    let id = id.ok_or_else(|| Refusal::missing("There is no such game."))?;
    let played = site.ladder.played(id)?;
    let entry = entry(&Names::of(&site.ladder)?, &played);
    Ok(Reply::json(&json!({"entry": entry, "story": story(site, &played)?})))
}

/// What the replay viewer shows.
pub fn story(site: &Site, played: &PlayedGame) -> Result<Value, Refusal> {
    let (config, record) = site.ladder.for_replay(&site.game, played)?;
    Ok(game_json(&config, &record)?)
}
