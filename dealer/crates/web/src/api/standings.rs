//! The standings and the head-to-head results, which are the same for everyone.

use std::{collections::HashMap, sync::Arc};

use dealer_common::json::rounded;
use dealer_engine::ladder::{Row, Settings, Version};
use serde_json::{Value, json};

use crate::{
    http::{Answer, Call},
    site::Site,
};

/// A larger heat map cannot be read. Each bot's page lists all its opponents.
const MAX_COMPARED: usize = 80;

pub fn standings(site: &Arc<Site>, _: &Call) -> Answer {
    site.standings.answer("", &|| {
        let (standings, settings) = (site.ladder.standings()?, site.ladder.settings()?);
        let row = |row: &Row| {
            let mut bot = results(&row.version);
            bot["name"] = shown(row, &settings).into();
            bot["rank"] = row.rank.into();
            bot["change"] = row.change.into();
            bot["staff"] = row.is_staff.into();
            bot["provisional"] = row.is_provisional.into();
            bot
        };
        let mut document = json!({
            "games": standings.games,
            "frozen": standings.is_frozen,
            "by_points": standings.by_points,
            "paused": settings.paused || site.arena.is_none(),
            "deadline": settings.deadline,
        });
        document["standings"] = standings.rows.iter().map(row).collect();
        Ok(document)
    })
}

pub fn head_to_head(site: &Arc<Site>, _: &Call) -> Answer {
    site.head_to_head.answer("", &|| {
        let (rows, settings) = (site.ladder.standings()?.rows, site.ladder.settings()?);
        let compared = &rows[..rows.len().min(MAX_COMPARED)];
        let mut meetings = Vec::new();
        for row in compared {
            let met = site.ladder.head_to_head(row.version.id)?.into_iter();
            let met: HashMap<_, _> =
                met.map(|it| (it.id, [it.ahead, it.level, it.behind])).collect();
            let against = |other: &Row| met.get(&other.version.id).copied().unwrap_or_default();
            meetings.push(compared.iter().map(against).collect::<Vec<_>>());
        }
        let names: Vec<_> = compared.iter().map(|row| shown(row, &settings)).collect();
        Ok(json!({"names": names, "meetings": meetings, "entrants": rows.len()}))
    })
}

fn shown<'a>(row: &'a Row, settings: &Settings) -> &'a str {
    if settings.aliases && !row.is_staff { &row.alias } else { &row.version.bot }
}

/// What anyone may know of a version.
pub fn results(version: &Version) -> Value {
    let Version { tally, rating, .. } = version;
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    json!({
        "version": version.number,
        "time": version.time,
        "games": tally.games,
        "wins": tally.wins,
        "score": rounded(tally.score()),
        "rating": rating.map(|it| [it.value, it.low, it.high].map(tenths)),
        "points": tally.points().map(rounded),
        "margin": tally.points_margin().map(rounded),
        "faults": version.faults,
    })
}
