//! Measures the advantage of each seat in a game.

use dealer_common::{
    json::rounded,
    text::{count, percent},
};
use dealer_results::{Record, stats::Tally};
use serde_json::{Value, json};

use crate::check::verdict::{Check, Status};

const NAME: &str = "seat advantage";

/// A tally for each seat, over the games without a fault at one number of seats.
pub struct SeatAdvantage(Vec<Tally>);

impl SeatAdvantage {
    pub fn new(seats: usize) -> Self {
        Self(vec![Tally::default(); seats])
    }

    pub fn add(&mut self, record: &Record) {
        if record.faults.is_empty() {
            self.0.iter_mut().enumerate().for_each(|(seat, tally)| tally.add(record, seat));
        }
    }

    pub fn check(&self) -> Check {
        let (seats, games) = (count(self.0.len(), "seat"), self.0.first().map_or(0, |it| it.games));
        if games == 0 {
            return Check::new(
                NAME,
                Status::Skipped,
                format!("with {seats}, every game had a forfeit"),
            );
        }
        let mut detail = format!("with {seats}, over {} (95% intervals)", count(games, "game"));
        for (seat, tally) in self.0.iter().enumerate() {
            let (points, margin) =
                (tally.points().unwrap_or(0.0), tally.points_margin().unwrap_or(0.0));
            let (low, high) = tally.win_interval();
            let [rate, low, high] = [tally.win_rate(), low, high].map(percent);
            detail += &format!(
                "\n  seat {seat}: {points:.3} ± {margin:.3} points, wins {rate} ({low} to {high})"
            );
        }
        Check::new(NAME, Status::Passed, detail)
    }

    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.0.iter().enumerate().map(|(seat, tally)| {
            json!({
                "players": self.0.len(), "seat": seat, "games": tally.games, "points": tally.points(),
                "points_margin": tally.points_margin().map(rounded), "win_rate": rounded(tally.win_rate()),
            })
        })
    }
}
