//! The points of games that have them.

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

    /// The mean to six decimals, or `None` before the first game with points.
    pub fn mean(&self) -> Option<f64> {
        let mean = self.units as f64 / UNIT / self.games as f64;
        // Adding zero turns -0 into 0.
        (self.games > 0).then(|| (mean * 1e6).round() / 1e6 + 0.0)
    }

    /// Half the width of the mean's 95% interval, or `None` with fewer than two games.
    pub fn margin(&self) -> Option<f64> {
        let (mean, games) = (self.units as f64 / UNIT / self.games as f64, self.games as f64);
        let variance = (self.squares / games - mean * mean).max(0.0);
        (self.games > 1).then(|| Z95 * (variance / (games - 1.0)).sqrt())
    }
}

/// Works out from a run's games whether its seats compete with each other, since a referee does not
/// say so.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Rivalry {
    /// Games in which all seats got the same points.
    level: u64,
    /// Games in which only seats that had forfeited got other points.
    unclear: u64,
    is_proven: bool,
}

impl Rivalry {
    pub fn add(&mut self, record: &Record) {
        let Some(first) = record.points.first() else { return };
        if record.points.iter().all(|points| points == first) {
            self.level += 1;
            return;
        }
        let finishers = (0..record.points.len()).filter(|&seat| record.fault(seat).is_none());
        let mut points = finishers.map(|seat| record.points[seat]);
        let first = points.next();
        self.is_proven |= points.any(|other| Some(other) != first);
        self.unclear += 1;
    }

    /// Whether the games have one seat, or seats that share their points.
    pub fn is_absent(&self) -> bool {
        !self.is_proven && self.level > self.unclear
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
        assert!((points.margin().unwrap() - 1.4816).abs() < 1e-4);
    }
}
