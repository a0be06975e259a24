//! Measures the advantage of each seat in a game.

use dealer_common::{
    json::rounded,
    text::{count, percent},
};
use dealer_results::{
    Record,
    stats::{Repeats, Tally},
};
use serde_json::{Value, json};

use crate::check::verdict::{Check, Status};

const NAME: &str = "seat advantage";

/// A tally for each seat, over the games without a fault at one number of seats.
pub struct SeatAdvantage {
    tallies: Vec<Tally>,
    repeats: Repeats,
}

impl SeatAdvantage {
    pub fn new(seats: usize) -> Self {
        Self { tallies: vec![Tally::default(); seats], repeats: Repeats::default() }
    }

    pub fn add(&mut self, record: &Record) {
        if record.faults.is_empty() {
            let repeats = self.repeats.add(record);
            for (seat, tally) in self.tallies.iter_mut().enumerate() {
                tally.add(record, seat);
                tally.add_repeats(repeats);
            }
        }
    }

    pub fn check(&self) -> Check {
        let (seats, games) =
            (count(self.tallies.len(), "seat"), self.tallies.first().map_or(0, |it| it.games));
        if games == 0 {
            return Check::new(
                NAME,
                Status::Skipped,
                format!("with {seats}, every game had a forfeit"),
            );
        }
        let distinct = self.tallies[0].distinct_games();
        let of_them =
            if distinct < games { format!(", {distinct} distinct") } else { String::new() };
        let mut detail =
            format!("with {seats}, over {}{of_them} (95% intervals)", count(games, "game"));
        for (seat, tally) in self.tallies.iter().enumerate() {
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
        self.tallies.iter().enumerate().map(|(seat, tally)| {
            json!({
                "players": self.tallies.len(), "seat": seat, "games": tally.games, "points": tally.points(),
                "distinct_games": tally.distinct_games(),
                "points_margin": tally.points_margin().map(rounded), "win_rate": rounded(tally.win_rate()),
            })
        })
    }
}
