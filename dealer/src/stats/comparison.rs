//! Two bots compared, on pairs of games with one deal.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;

use super::{SequentialTest, Standings, Verdict};
use crate::{
    contest::Contest,
    journal::{Journal, Plan, Record},
    schedule::Design,
};

/// Feeds pairs of games to the test in the schedule's order, since games that finish first are not
/// a fair sample. The bots compared are entrants 0 and 1.
pub struct Comparison {
    pub test: SequentialTest,
    /// Of the games that the test has taken.
    pub standings: Standings,
    waiting: BTreeMap<u64, Record>,
}

impl Comparison {
    pub fn new(entrants: usize, margin: f64) -> Self {
        Self {
            test: SequentialTest::new(margin),
            standings: Standings::new(entrants),
            waiting: BTreeMap::new(),
        }
    }

    /// `None` unless the plan is that of a comparison.
    pub fn of(plan: &Plan) -> Option<Self> {
        let Design::Paired { margin, .. } = plan.design else { return None };
        Some(Self::new(plan.entrants.len(), margin))
    }

    /// As it stands in a run folder.
    pub fn read(dir: &Path, contest: &Contest) -> Result<Option<Self>> {
        let Some(mut comparison) = Self::of(&contest.plan) else { return Ok(None) };
        Journal::read(dir, contest, |record| {
            comparison.offer(&record);
            Ok(())
        })?;
        Ok(Some(comparison))
    }

    /// Games that were under way when the verdict came are recorded, but do not count.
    pub fn has_taken(&self, record: &Record) -> bool {
        u64::from(record.number) <= self.standings.games
    }

    /// Whether there is a verdict.
    pub fn offer(&mut self, record: &Record) -> bool {
        if self.test.verdict() != Verdict::Undecided {
            return true;
        }
        self.waiting.insert(record.number.into(), record.clone());
        loop {
            let pair = [self.standings.games + 1, self.standings.games + 2];
            if !pair.iter().all(|number| self.waiting.contains_key(number)) {
                return false;
            }
            let mut difference = 0.0;
            for game in pair.iter().filter_map(|number| self.waiting.remove(number)) {
                let score = |bot| {
                    game.seats.iter().position(|&it| it == bot).map_or(0.0, |seat| game.score(seat))
                };
                difference += (score(0) - score(1)) / 2.0;
                self.standings.add(&game);
            }
            if self.test.add(difference) != Verdict::Undecided {
                return true;
            }
        }
    }
}
