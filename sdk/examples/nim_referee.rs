//! A referee in Rust. The seats take turns to take stones, and whoever takes the last one wins.

use dealer_sdk::{
    Rng, json,
    referee::{self, Description, Move, NewGame, Referee, Step},
};

struct Nim {
    pile: u64,
    most: u64,
}

impl Nim {
    fn ask(&self, seat: usize) -> Step {
        let request = json!({"type": "take", "pile": self.pile});
        Step::default().ask(seat, request, 1..=self.most.min(self.pile))
    }
}

impl Referee for Nim {
    fn describe() -> Description {
        Description::new("nim", 2..=2).with_summary("take the last stone").with_rule("most", 3)
    }

    fn new_game(game: &NewGame, rng: Rng) -> Result<(Self, Step), String> {
        let most = game.rules["most"].as_u64().filter(|&most| most > 0);
        let nim = Self {
            pile: 15 + rng.below(11) as u64,
            most: most.ok_or("`most` must be at least 1")?,
        };
        let step = nim.ask(0);
        Ok((nim, step))
    }

    fn moves(&mut self, moves: &[Move]) -> Step {
        let (seat, count) = (moves[0].seat, moves[0].value.as_u64().expect("a legal move"));
        self.pile -= count;
        let step = match self.pile {
            0 => Step::default().end([0, 1].map(|other| f64::from(other == seat))),
            _ => self.ask(1 - seat),
        };
        step.tell([1 - seat], json!({"type": "took", "seat": seat, "count": count}))
    }

    fn points(&self) -> Vec<f64> {
        vec![0.0; 2]
    }
}

fn main() {
    referee::run::<Nim>();
}
