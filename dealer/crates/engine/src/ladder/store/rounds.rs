//! What a round of games needs from the store. Only the holder of the round's lock may write.

use std::collections::HashSet;

use dealer_common::{Result, bad_input};
use dealer_results::{
    schedule::{MAX_GAMES, ladder::Contender},
    stats::PairwiseFit,
};

use super::{
    bots::{VersionId, read_bots},
    database::{execute, meta, rows, set_meta, to_json, value},
    ladder::Ladder,
    ratings::read_pairs,
};

impl Ladder {
    /// The version that plays for each bot.
    pub(in crate::ladder) fn playing(&self) -> Result<Vec<VersionId>> {
        let sql = "SELECT max(versions.id) FROM bots JOIN versions ON bot = bots.id
            WHERE state = 'works' AND NOT is_removed GROUP BY name";
        self.read(|db| rows(db, sql, [], |row| row.get(0)))
    }

    pub(in crate::ladder) fn fewest_games(&self, versions: &[VersionId]) -> Result<u64> {
        let sql = "SELECT coalesce(min(games), 0) FROM versions WHERE id IN (SELECT value FROM json_each(?))";
        Ok(self.read(|db| value(db, sql, [to_json(&versions)?]))?.unwrap_or(0))
    }

    /// Those versions with their strengths as of now, and how many pairs that took to work out.
    pub(in crate::ladder) fn contenders(
        &self,
        playing: &[VersionId],
    ) -> Result<(Vec<Contender>, usize)> {
        let ((ids, pairs), versions) = self.read(|db| {
            let sql = "SELECT games, is_anchor FROM versions WHERE id = ?";
            let mut versions: Vec<(u64, bool)> = Vec::new();
            for id in playing {
                versions.extend(rows(db, sql, [id], |row| <(u64, bool)>::try_from(row))?.pop());
            }
            Ok((read_pairs(db)?, versions))
        })?;
        let PairwiseFit { strengths, precisions, .. } = PairwiseFit::new(ids, &pairs);
        let contender = |(&id, (games, is_anchor)): (&VersionId, _)| Contender {
            id,
            games,
            strength: strengths[id],
            variance: 1.0 / precisions[id],
            is_anchor,
        };
        Ok((playing.iter().zip(versions).map(contender).collect(), pairs.len()))
    }

    /// Fixes the scale for good, before the first game: on the staff bots, or on everyone if there
    /// are none.
    pub(in crate::ladder) fn choose_anchors(&self) -> Result<()> {
        if self.read(|db| value::<bool>(db, "SELECT 1 FROM games LIMIT 1", []))?.is_some() {
            return Ok(());
        }
        self.write(|db| {
            let mut bots = read_bots(db)?;
            bots.retain(|bot| bot.playing.is_some());
            let has_staff = bots.iter().any(|bot| bot.is_staff);
            execute(db, "UPDATE versions SET is_anchor = 0", &[])?;
            for bot in bots.iter().filter(|bot| bot.is_staff || !has_staff) {
                execute(db, "UPDATE versions SET is_anchor = 1 WHERE id = ?", &[&bot.playing])?;
            }
            Ok(())
        })
    }

    /// The index of the first deal that no bot has seen.
    pub(in crate::ladder) fn next_deal(&self) -> Result<u64> {
        self.read(|db| meta(db, "next_deal"))
    }

    /// Numbers for `games` games, which also use up as many deals. The number of a game that never
    /// finished is given again, but its deal is not.
    pub(in crate::ladder) fn reserve(&self, games: usize) -> Result<Vec<u32>> {
        self.write(|db| {
            let first_gap = meta::<u32>(db, "first_gap")?.max(1);
            let sql = "SELECT number FROM games WHERE number >= ?";
            let taken: HashSet<u32> =
                rows(db, sql, [first_gap], |row| row.get(0))?.into_iter().collect();
            let free = (first_gap..=MAX_GAMES).filter(|number| !taken.contains(number));
            let numbers: Vec<u32> = free.take(games).collect();
            if numbers.len() < games {
                Err(bad_input!("a ladder has at most {MAX_GAMES} games"))?;
            }
            set_meta(db, "first_gap", numbers.first().unwrap_or(&first_gap))?;
            set_meta(db, "next_deal", &(meta::<u64>(db, "next_deal")? + games as u64))?;
            Ok(numbers)
        })
    }
}
