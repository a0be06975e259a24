//! Fits the ratings to the stored totals of each pair, and keeps their history.

use dealer_common::Result;
use dealer_results::stats::{LadderTotals, Meetings, Pair, PairwiseFit, Tally, VersionTotals};
use rusqlite::Connection;

use super::{
    bots::VersionId,
    database::{DbResult, execute, json, meta, raise_revision, rows, set_meta, value},
    ladder::Ladder,
    standings::Listing,
};
use crate::ladder::{
    locks::Lock,
    time::{Time, now},
};

/// A version's history gets a point when its games have grown by a tenth, or after this long.
const POINT_SECONDS: Time = 6 * 3600;

/// A version's rating at one time, or its mean points in a game that is ranked by those.
#[derive(Clone, Debug)]
pub struct Point {
    pub time: Time,
    /// Its number.
    pub version: u32,
    pub games: u64,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
}

/// The number of ids, with the puzzle's, and every pair that has met.
pub(super) fn read_pairs(db: &Connection) -> DbResult<(usize, Vec<Pair>)> {
    let last: usize = value(db, "SELECT coalesce(max(id), 0) FROM versions", [])?.unwrap_or(0);
    let sql = "SELECT version, opponent, ahead, level, behind FROM meetings
        WHERE version < +opponent AND +opponent <= ?";
    let pairs = rows(db, sql, [last], |row| {
        let (own, other, ahead, level, behind) = row.try_into()?;
        Ok((own, other, Meetings { ahead, level, behind }))
    })?;
    Ok((last + 1, pairs))
}

impl Ladder {
    /// Rates the games that a dealer stored just before it died. While one is playing, it does that.
    pub fn catch_up(&self) -> Result<()> {
        if self.is_rated()? {
            return Ok(());
        }
        Lock::try_take_round(self.dir())?.map_or(Ok(()), |_lock| self.rate())
    }

    fn is_rated(&self) -> Result<bool> {
        self.read(|db| {
            Ok(meta::<LadderTotals>(db, "totals")?.games == meta::<u64>(db, "rated_games")?)
        })
    }

    /// Brings the ratings, ranks and history up to date with the games.
    pub(in crate::ladder) fn rate(&self) -> Result<()> {
        if self.is_rated()? {
            return Ok(());
        }
        let (totals, (ids, pairs), versions) = self.read(|db| {
            let sql = "SELECT id, is_anchor, totals FROM versions WHERE games > 0";
            let versions: Vec<(VersionId, bool, Tally)> = rows(db, sql, [], |row| {
                Ok((row.get(0)?, row.get(1)?, json::<VersionTotals>(row, 2)?.tally))
            })?;
            Ok((meta::<LadderTotals>(db, "totals")?, read_pairs(db)?, versions))
        })?;
        let mut tallies = vec![Tally::default(); ids];
        versions.iter().for_each(|&(id, _, tally)| tallies[id] = tally);
        let anchors: Vec<_> = versions.iter().filter(|it| it.1).map(|it| it.0).collect();
        let estimates = PairwiseFit::new(ids, &pairs).estimates(&tallies, &anchors);

        self.write(|db| {
            // Another process may have rated more games meanwhile.
            if meta::<u64>(db, "rated_games")? >= totals.games {
                return Ok(());
            }
            for (id, _, tally) in &versions {
                let one = estimates[*id];
                let sql = "UPDATE versions SET rating = ?, error = ?, own_error = ? WHERE id = ?";
                execute(db, sql, &[&one.rating, &one.error, &one.own_error, id])?;
                let (rating, margin) = (one.with_tier(0), tally.points_margin().unwrap_or(0.0));
                let point = match tally.points().filter(|_| totals.is_ranked_by_points()) {
                    Some(mean) => [mean, mean - margin, mean + margin],
                    None => [rating.value, rating.low, rating.high],
                };
                add_point(db, *id, tally.games, point)?;
            }
            for row in Listing::read(db, &[])?.rows().iter().filter(|it| it.version.tally.games > 0)
            {
                execute(
                    db,
                    "UPDATE bots SET rank = ? WHERE name = ?",
                    &[&row.rank, &row.version.bot],
                )?;
            }
            set_meta(db, "rated_games", &totals.games)?;
            raise_revision(db)
        })
    }

    /// From now on, a change in rank counts from the ranks as they were last rated.
    pub(in crate::ladder) fn reset_changes(&self) -> Result<()> {
        self.write(|db| {
            execute(db, "UPDATE bots SET earlier_rank = rank", &[]).and_then(|_| raise_revision(db))
        })
    }

    /// Of all the bot's versions, oldest first.
    pub fn history(&self, bot: &str) -> Result<Vec<Point>> {
        let sql =
            "SELECT history.time, number, history.games, history.rating, low, high FROM history
            JOIN versions ON versions.id = version JOIN bots ON bots.id = bot
            WHERE name = ? ORDER BY history.time, number, history.games";
        self.read(|db| {
            rows(db, sql, [bot], |row| {
                let (time, version, games, rating, low, high) = row.try_into()?;
                Ok(Point { time, version, games, rating, low, high })
            })
        })
    }
}

fn add_point(
    db: &Connection,
    id: VersionId,
    games: u64,
    [mid, low, high]: [f64; 3],
) -> DbResult<()> {
    let sql = "SELECT games, time FROM history WHERE version = ? ORDER BY games DESC LIMIT 1";
    let last = rows(db, sql, [id], |row| <(u64, Time)>::try_from(row))?.pop();
    let is_due = |(then, time): (u64, Time)| {
        games > then + then / 10 || (games > then && now() - time >= POINT_SECONDS)
    };
    if last.is_none_or(is_due) {
        let sql = "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)";
        execute(db, sql, &[&id, &games, &now(), &mid, &low, &high])?;
    }
    Ok(())
}
