//! The standings, from stored totals and ratings.

use dealer_common::Result;
use dealer_results::{
    Cell,
    schedule::ladder::PROVISIONAL_GAMES,
    stats::{LadderTotals, Summary},
};
use rusqlite::Connection;

use super::{
    bots::{Bot, Kept, Version, one_kept, read_bots},
    database::{DbResult, meta, value},
    ladder::Ladder,
    settings::read_settings,
};

#[derive(Clone, Debug)]
pub struct Standings {
    pub games: u64,
    pub is_frozen: bool,
    /// Nobody beats anybody in this game, so the rows have no ratings.
    pub by_points: bool,
    /// Best first.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub rank: usize,
    /// How many places it has risen since the latest `play` began.
    pub change: i64,
    pub alias: String,
    pub is_staff: bool,
    /// It has few games yet.
    pub is_provisional: bool,
    pub version: Version,
}

/// The bots in the standings, each with the version that stands for it.
pub(super) struct Listing {
    pub listed: Vec<(Bot, Kept)>,
    /// By place in `listed`, without the head-to-head results.
    pub summary: Summary,
}

impl Listing {
    pub fn read(db: &Connection, cells: &[Cell]) -> DbResult<Self> {
        let is_frozen = read_settings(db)?.is_frozen();
        let mut listed = Vec::new();
        for bot in read_bots(db)? {
            let Some(playing) = bot.playing else { continue };
            // A version that came just before the deadline has had no games, and will get none.
            let sql = "SELECT id FROM versions WHERE games > 0 AND id <= ?1
                AND bot = (SELECT bot FROM versions WHERE id = ?1) ORDER BY id DESC LIMIT 1";
            let rated = if is_frozen { value(db, sql, [playing])? } else { None };
            listed.push((bot, one_kept(db, rated.unwrap_or(playing))?));
        }
        let versions: Vec<_> = listed.iter().map(|(_, it)| (&it.totals, it.estimate)).collect();
        let mut summary = meta::<LadderTotals>(db, "totals")?.summary(cells, &versions);
        let mut changes = vec![0; listed.len()];
        for (place, rank) in summary.order().into_iter().zip(summary.ranks()) {
            let (bot, kept) = &listed[place];
            let earlier = bot.earlier_rank.filter(|_| kept.version.tally.games > 0);
            changes[place] = earlier.map_or(0, |earlier| earlier - rank as i64);
        }
        summary.changes = Some(changes);
        Ok(Self { listed, summary })
    }

    pub fn rows(&self) -> Vec<Row> {
        let Self { listed, summary } = self;
        let row = |(place, rank): (usize, usize)| {
            let (bot, Kept { version, .. }) = &listed[place];
            let rating = version.rating.and(summary.ratings.as_ref().map(|all| all[place]));
            Row {
                rank,
                change: summary.changes.as_ref().map_or(0, |all| all[place]),
                alias: bot.alias.clone(),
                is_staff: bot.is_staff,
                is_provisional: version.tally.games < PROVISIONAL_GAMES,
                version: Version { rating, ..version.clone() },
            }
        };
        summary.order().into_iter().zip(summary.ranks()).map(row).collect()
    }
}

impl Ladder {
    pub fn standings(&self) -> Result<Standings> {
        self.read(|db| {
            let listing = Listing::read(db, &[])?;
            Ok(Standings {
                games: listing.summary.standings.games,
                is_frozen: read_settings(db)?.is_frozen(),
                by_points: listing.summary.ratings.is_none(),
                rows: listing.rows(),
            })
        })
    }
}
