//! The points of games that have them.

use dealer_common::json::rounded;
use serde::{Deserialize, Serialize};

use super::Z95;
use crate::Record;

const UNIT: f64 = (1u64 << 30) as f64;

/// One entrant's points. The sum is a whole number, so the order of games cannot change the mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    games: u64,
    units: i128,
    squares: f64,
}

impl Points {
    pub fn add(&mut self, points: f64) {
        self.games += 1;
        self.units = self.units.saturating_add((points * UNIT).round() as i128);
        // JSON, in which a ladder stores this, has no infinity.
        self.squares = (self.squares + points * points).min(1e300);
    }

    /// The points of `games` games that each gave `points`.
    pub fn repeated(points: f64, games: u64) -> Self {
        let mut one = Self::default();
        one.add(points);
        let squares = (one.squares * games as f64).min(1e300);
        Self { games, units: one.units.saturating_mul(games.into()), squares }
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            units: self.units.saturating_add(other.units),
            squares: (self.squares + other.squares).min(1e300),
        }
    }

    /// The mean to six decimals, or `None` before the first game with points.
    pub fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| rounded(self.units as f64 / UNIT / self.games as f64))
    }

    /// The root of the mean square, which says how large the points are. `None` if all are zero.
    pub fn magnitude(&self) -> Option<f64> {
        (self.squares > 0.0).then(|| (self.squares / self.games as f64).sqrt())
    }

    /// Half the width of the mean's 95% interval, or `None` with fewer than two games.
    /// `distinct` is the share of the games that are not repeats.
    pub fn margin(&self, distinct: f64) -> Option<f64> {
        let (mean, games) = (self.units as f64 / UNIT / self.games as f64, self.games as f64);
        let variance = (self.squares / games - mean * mean).max(0.0);
        (self.games > 1).then(|| Z95 * (variance / (games * distinct - 1.0).max(1.0)).sqrt())
    }
}

/// Works out from a run's games whether its seats compete with each other, since a referee does not
/// say so.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Rivalry {
    /// Games of one seat, and games that all seats finished with the same points.
    level: u64,
    pub(super) is_proven: bool,
    #[serde(default)]
    has_whole_game: bool,
}

impl Rivalry {
    pub fn add(&mut self, record: &Record) {
        let finishers = (0..record.points.len()).filter(|&seat| record.fault(seat).is_none());
        let mut points = finishers.map(|seat| record.points[seat]);
        let first = points.next();
        self.has_whole_game |= first.is_some() && record.faults.is_empty();
        if points.any(|other| Some(other) != first) {
            self.is_proven = true;
        } else if record.points.len() == 1 || (first.is_some() && record.faults.is_empty()) {
            self.level += 1;
        }
    }

    /// Adds a game to the rivalry of its cell.
    pub fn add_by_cell(cells: &mut Vec<Self>, record: &Record) {
        cells.resize(cells.len().max(record.cell + 1), Self::default());
        cells[record.cell].add(record);
    }

    pub fn has_whole_game(&self) -> bool {
        self.has_whole_game
    }

    /// Whether the games have one seat, or seats that share their points.
    pub fn is_absent(&self) -> bool {
        !self.is_proven && self.level > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_and_its_margin_have_their_known_values() {
        let mut points = Points::default();
        assert_eq!(points.mean(), None);
        [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter().for_each(|one| points.add(one));
        assert_eq!(points.mean(), Some(5.0));
        assert!((points.margin(1.0).unwrap() - 1.4816).abs() < 1e-4);
    }
}
