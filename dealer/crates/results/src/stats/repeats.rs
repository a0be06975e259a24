//! Finds the games that are copies of each other, and so are no further evidence.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

use crate::Record;

/// If all games at one table (the same bots in the same seats, under the same settings) have the
/// same moves and result, then neither the game nor the bots use chance, and they count as one.
///
/// Once any two of them differ, they all count. Chance is then at work, and a short game that
/// happens to come twice has been drawn twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Repeats {
    /// By the hash of a table: the hash of its first game, and how many copies have followed. That
    /// is `None` once its games have differed.
    tables: FxHashMap<u64, (u32, Option<u32>)>,
}

impl Repeats {
    /// Gives the change in the number of copies. It is negative when a table's games first differ.
    pub fn add(&mut self, record: &Record) -> i64 {
        self.add_within(record, usize::MAX)
    }

    /// Works like [`Self::add`], but takes every game beyond the first `max_tables` tables to be distinct.
    pub(super) fn add_within(&mut self, record: &Record, max_tables: usize) -> i64 {
        // The built-in games have no points, and each of them deals cards by chance.
        if record.points.is_empty() {
            return 0;
        }
        let [mut table, mut game] = [(); 2].map(|()| FxHasher::default());
        (record.cell, &record.seats).hash(&mut table);
        (record.play.moves(), &record.ranks).hash(&mut game);
        // Reading a number from JSON may change its last digit.
        record.points.iter().for_each(|&points| (points as f32).to_bits().hash(&mut game));
        let (table, game) = (table.finish(), game.finish() as u32);
        match self.tables.get_mut(&table) {
            Some((first, Some(copies))) if *first == game => {
                *copies = copies.saturating_add(1);
                1
            }
            Some((_, copies)) => -i64::from(copies.take().unwrap_or(0)),
            None => {
                if self.tables.len() < max_tables {
                    self.tables.insert(table, (game, Some(0)));
                }
                0
            }
        }
    }
}
