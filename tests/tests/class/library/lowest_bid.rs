//! Lowest Bid. In each round all seats bid at once, and the lowest bid that only one seat made
//! scores its own value.

use std::{ops::ControlFlow, sync::Arc};

use dealer_common::{Result, json::write_line};
use dealer_games::{
    Game, MoveVisitor, Outbox, Outcome, Referee, Rules, Setup, Sides, Turn, check_seats,
    fault::Fault,
    messages::{game_start, message},
    parse_reply,
};
use dealer_protocol::Seating;
use serde::Deserialize;
use serde_json::json;

const BIDS: [u32; 5] = [1, 2, 3, 4, 5];

pub struct LowestBid;

impl Game for LowestBid {
    fn name(&self) -> &str {
        "lowest-bid"
    }

    fn summary(&self) -> &str {
        "the lowest bid that nobody else made scores; 2 to 8 seats"
    }

    fn set_up(&self, seats: usize, _: &Rules, rounds: Option<u32>) -> Result<Arc<dyn Setup>> {
        check_seats(self.name(), seats, 2..=8)?;
        let (points, bids) = (vec![Some(0.0); seats], vec![None; seats]);
        Ok(Arc::new(Auction { rounds: rounds.unwrap_or(10), round: 0, points, bids }))
    }
}

#[derive(Clone)]
struct Auction {
    rounds: u32,
    round: u32,
    /// By seat; `None` once it has forfeited.
    points: Vec<Option<f64>>,
    bids: Vec<Option<u32>>,
}

impl Auction {
    fn playing(&self) -> impl Iterator<Item = usize> {
        (0..self.points.len()).filter(|&seat| self.points[seat].is_some())
    }
}

/// Nothing is dealt, so every game starts from the same state.
impl Setup for Auction {
    fn max_rounds(&self) -> u32 {
        self.rounds
    }

    fn referee(self: Arc<Self>, _deal: &[u32]) -> Result<Box<dyn Referee>> {
        Ok(Box::new(Arc::unwrap_or_clone(self)))
    }
}

impl Referee for Auction {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        outbox.send([seating.seat], &game_start("lowest-bid", seating, sides, json!({})));
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, outbox: &mut Outbox) -> Result<()> {
        if self.round > 0 {
            let is_unique =
                |bid: &u32| self.bids.iter().flatten().filter(|&it| it == bid).count() == 1;
            if let Some(bid) = BIDS.into_iter().find(is_unique)
                && let Some(seat) = self.bids.iter().position(|&it| it == Some(bid))
            {
                self.points[seat] = self.points[seat].map(|points| points + f64::from(bid));
            }
            outbox.send(self.playing(), &message("bids", json!({"bids": self.bids})));
            self.bids.fill(None);
        }
        if self.round < self.rounds && self.playing().next().is_some() {
            self.round += 1;
            turns.extend(self.playing().map(|seat| Turn { seat, round: self.round }));
        }
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        write_line(line, &message("bid", json!({"id": id, "round": self.round, "legal": BIDS})));
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Bid {
            r#move: u32,
        }

        numbers.push(parse_reply::<Bid>(reply, r#"{"id":…,"move":3}"#)?.r#move);
        Ok(())
    }

    fn play(&mut self, seat: usize, numbers: &[u32], _: &mut Outbox) -> Result<(), Fault> {
        match numbers {
            [bid] if BIDS.contains(bid) => self.bids[seat] = Some(*bid),
            _ => return Err(Fault::illegal("bad bid", "a bid is from 1 to 5")),
        }
        Ok(())
    }

    fn visit_legal_moves(&self, _seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        Some(BIDS.chunks(1).try_for_each(visit))
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn forfeit(&mut self, seat: usize, _: &mut Outbox) {
        self.points[seat] = None;
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let outcome = Outcome::by_points(&self.points, self.round);
        outbox.send(self.playing(), &message("game_end", &outcome));
        outcome
    }
}
