//! Sides: the groups of seats that one entrant plays.
//!
//! Schedules and statistics know only sides, and treat each as if it were one seat. A game that is
//! played, stored or shown has all its seats. This file converts between the two.

use std::borrow::Cow;

use dealer_common::{Result, bad_input, text::count};
use dealer_games::SeatFault;

use crate::{Cell, Record, Timing};

/// Sides as `--sides` takes them, such as `0,2/1,3`.
pub fn describe(sides: &[Vec<usize>]) -> String {
    let side = |seats: &Vec<usize>| Vec::from_iter(seats.iter().map(usize::to_string)).join(",");
    Vec::from_iter(sides.iter().map(side)).join("/")
}

/// How many seats the sides name.
pub fn seat_count(sides: &[Vec<usize>]) -> usize {
    sides.iter().map(Vec::len).sum()
}

/// The sides at a table of `seats`. A single side is a bot among copies of itself, so it fills a
/// table of any size. Several sides fit only the table whose seats they name.
pub fn fit(sides: &[Vec<usize>], seats: usize) -> Result<Vec<Vec<usize>>> {
    let is_single = sides.len() == 1;
    check(sides, if is_single { seat_count(sides) } else { seats })?;
    Ok(if is_single { vec![(0..seats).collect()] } else { sides.to_vec() })
}

/// Fails unless each of `seats` seats is in exactly one side.
pub(crate) fn check(sides: &[Vec<usize>], seats: usize) -> Result<()> {
    let mut named = sides.concat();
    named.sort_unstable();
    let problem = if sides.is_empty() || sides.iter().any(Vec::is_empty) {
        "have a side without a seat".to_owned()
    } else if let Some(pair) = named.windows(2).find(|pair| pair[0] == pair[1]) {
        format!("name seat {} twice", pair[0])
    } else if let Some(missing) = (0..named.len()).find(|&seat| named[seat] != seat) {
        format!("leave out seat {missing}; seats are numbered from 0")
    } else if named.len() != seats {
        format!(
            "are for {}, so they do not fit a table of {seats}; only a single side fits any table",
            count(named.len(), "seat")
        )
    } else {
        return Ok(());
    };
    Err(bad_input!("the sides {} {problem}", describe(sides)))
}

impl Cell {
    /// How many entrants play in one game. Without sides, each seat is a side of its own.
    pub fn side_count(&self) -> usize {
        self.sides.as_ref().map_or(self.seats, Vec::len)
    }

    /// The most seats that one entrant plays in a game.
    pub fn largest_side(&self) -> usize {
        self.sides.iter().flatten().map(Vec::len).max().unwrap_or(1)
    }

    pub fn side_of(&self, seat: usize) -> usize {
        self.sides.iter().flatten().position(|side| side.contains(&seat)).unwrap_or(seat)
    }

    /// Turns a list that has an item for each side into one that has an item for each seat.
    pub fn for_each_seat<T: Copy>(&self, by_side: Vec<T>) -> Vec<T> {
        match self.sides {
            Some(_) => (0..self.seats).map(|seat| by_side[self.side_of(seat)]).collect(),
            None => by_side,
        }
    }

    /// The game as if each side had been one seat. A side has the mean of its seats' points, or in
    /// a game without points the best of their ranks. It forfeits if any of its seats does.
    ///
    /// The moves still name the real seats, so the result is for statistics and cannot be replayed.
    pub fn by_side<'a>(&self, record: &'a Record) -> Cow<'a, Record> {
        let Some(sides) = &self.sides else { return Cow::Borrowed(record) };
        let of_side = |one: &SeatFault| SeatFault { seat: self.side_of(one.seat), ..one.clone() };
        let mut faults: Vec<SeatFault> = record.faults.iter().map(of_side).collect();
        // A side forfeits only once, by the earliest of its faults.
        faults.sort_by_key(|one| (one.seat, one.round));
        faults.dedup_by_key(|one| one.seat);

        let points = sides.iter().map(|side| mean_points(record, side));
        let points = points.collect::<Option<Vec<f64>>>().unwrap_or_default();
        let merit = |(index, side): (usize, &Vec<usize>)| {
            let best_rank = side.iter().map(|&seat| record.ranks[seat]).min()?;
            let merit = points.get(index).copied().unwrap_or(-f64::from(best_rank));
            faults.iter().all(|one| one.seat != index).then_some(merit)
        };
        let merits: Vec<Option<f64>> = sides.iter().enumerate().map(merit).collect();
        let mut outcome = dealer_games::Outcome::by_points(&merits, record.rounds);
        if points.is_empty() {
            // In a game without points, outlasting the others is not always a win.
            let has_winner = |side: usize| sides[side].iter().any(|it| record.winners.contains(it));
            outcome.winners = (0..sides.len())
                .filter(|&side| merits[side].is_some() && has_winner(side))
                .collect();
        }
        Cow::Owned(Record {
            seats: sides.iter().map(|side| record.seats[side[0]]).collect(),
            ranks: outcome.ranks,
            winners: outcome.winners,
            points,
            faults,
            forgiven: record.forgiven.iter().map(of_side).collect(),
            times: sides.iter().map(|side| joint_timing(record, side)).collect(),
            ..record.clone()
        })
    }

    /// The game with all its seats, each of which has the rank and the win of its side.
    pub fn with_shared_results<'a>(&self, record: &'a Record) -> Cow<'a, Record> {
        if self.sides.is_none() {
            return Cow::Borrowed(record);
        }
        let Record { ranks, winners, .. } = self.by_side(record).into_owned();
        let has_won = |seat: &usize| winners.contains(&self.side_of(*seat));
        Cow::Owned(Record {
            ranks: self.for_each_seat(ranks),
            winners: (0..self.seats).filter(has_won).collect(),
            ..record.clone()
        })
    }
}

/// Gives `None` in a game without points.
fn mean_points(record: &Record, side: &[usize]) -> Option<f64> {
    let each = side.iter().map(|&seat| Some(record.points.get(seat)? / side.len() as f64));
    let mean: f64 = each.sum::<Option<f64>>()?;
    // Keeping only 13 digits removes the error of the division, which would otherwise break a tie
    // between sides that share out the same points differently.
    format!("{mean:.12e}").parse().ok()
}

/// The requests of all of a side's seats. The median is that of the seat which was asked most.
fn joint_timing(record: &Record, side: &[usize]) -> Timing {
    let each = || side.iter().map(|&seat| record.timing(seat));
    Timing {
        requests: each().map(|it| it.requests).fold(0, u32::saturating_add),
        total: each().map(|it| it.total).fold(0, u32::saturating_add),
        slowest: each().map(|it| it.slowest).max().unwrap_or(0),
        ..each().max_by_key(|it| it.requests).unwrap_or_default()
    }
}
