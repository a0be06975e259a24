//! The standings and the head-to-head results, which are the same for everyone.

use std::collections::{BTreeMap, HashMap};

use axum::extract::State;
use dealer_common::{Result, json::rounded};
use dealer_results::ladder::{Row, Settings, Time, Version};
use dealer_results::stats::by_name;
use serde::Serialize;
use ts_rs::TS;

use super::{Reply, SiteState, blocking};
use crate::{cache::CachedJson, site::Site};

/// A heat map of more bots than this cannot be read. Each bot's page lists all its opponents.
const MAX_COMPARED: usize = 80;

/// Programs read this reply, so the fields that docs/site.md names must stay.
#[derive(Serialize, TS)]
pub struct Standings {
    games: u64,
    frozen: bool,
    by_points: bool,
    paused: bool,
    deadline: Option<Time>,
    standings: Vec<StandingsRow>,
}

#[derive(Serialize, TS)]
struct StandingsRow {
    name: String,
    rank: usize,
    /// How many places the bot has risen lately.
    change: i64,
    staff: bool,
    provisional: bool,
    #[serde(flatten)]
    results: VersionResults,
}

/// What anyone may know of a version.
#[derive(Serialize, TS)]
pub struct VersionResults {
    version: u32,
    time: Time,
    games: u64,
    wins: u64,
    score: f64,
    /// The rating, and the two ends of its interval.
    rating: Option<[f64; 3]>,
    points: Option<f64>,
    margin: Option<f64>,
    faults: BTreeMap<String, u64>,
    /// The faults after which a default move was played, and the game went on.
    forgiven: BTreeMap<String, u64>,
}

impl VersionResults {
    pub fn of(version: &Version) -> Self {
        let Version { tally, rating, faults, forgiven, .. } = version;
        let tenths = |value: f64| (value * 10.0).round() / 10.0;
        Self {
            version: version.number,
            time: version.time,
            games: tally.games,
            wins: tally.wins,
            score: rounded(tally.score()),
            rating: rating.map(|it| [it.value, it.low, it.high].map(tenths)),
            points: tally.points().map(rounded),
            margin: tally.points_margin().map(rounded),
            faults: by_name(faults),
            forgiven: by_name(forgiven),
        }
    }
}

pub async fn standings(State(site): SiteState) -> Reply<CachedJson<Standings>> {
    blocking(move || Ok(site.standings.get("", || read_standings(&site))?)).await
}

fn read_standings(site: &Site) -> Result<Standings> {
    let (standings, settings) = (site.ladder.standings()?, site.ladder.settings()?);
    let row = |row: &Row| StandingsRow {
        name: shown_name(row, &settings),
        rank: row.rank,
        change: row.change,
        staff: row.is_staff,
        provisional: row.is_provisional,
        results: VersionResults::of(&row.version),
    };
    Ok(Standings {
        games: standings.games,
        frozen: standings.is_frozen,
        by_points: standings.by_points,
        paused: settings.paused || site.arena.is_none(),
        deadline: settings.deadline,
        standings: standings.rows.iter().map(row).collect(),
    })
}

#[derive(Serialize, TS)]
pub struct HeadToHead {
    names: Vec<String>,
    /// For each pair of bots, how often the first ranked ahead of, level with and behind the second.
    meetings: Vec<Vec<[u32; 3]>>,
    /// How many bots there are, including those that are not compared.
    entrants: usize,
}

pub async fn head_to_head(State(site): SiteState) -> Reply<CachedJson<HeadToHead>> {
    blocking(move || Ok(site.head_to_head.get("", || read_head_to_head(&site))?)).await
}

fn read_head_to_head(site: &Site) -> Result<HeadToHead> {
    let (rows, settings) = (site.ladder.standings()?.rows, site.ladder.settings()?);
    let compared = &rows[..rows.len().min(MAX_COMPARED)];
    let mut meetings = Vec::new();
    for row in compared {
        let met = site.ladder.head_to_head(row.version.id)?.into_iter();
        let met: HashMap<_, _> = met.map(|it| (it.id, [it.ahead, it.level, it.behind])).collect();
        let against = |other: &Row| met.get(&other.version.id).copied().unwrap_or_default();
        meetings.push(compared.iter().map(against).collect());
    }
    let names = compared.iter().map(|row| shown_name(row, &settings)).collect();
    Ok(HeadToHead { names, meetings, entrants: rows.len() })
}

fn shown_name(row: &Row, settings: &Settings) -> String {
    if settings.aliases && !row.is_staff { &row.alias } else { &row.version.bot }.clone()
}
