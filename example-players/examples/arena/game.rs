//! What the arena needs of a game.

use dealer_example_players::master::{Mind, Model, Table};
use dealer_sdk::{Rng, Session, protocol::Seating};

use crate::style::Style;

pub trait Game {
    const NAME: &str;
    /// The settings of a scripted rival.
    const TRAITS: &[&str];
    /// The scripted rivals: a name and a style.
    const POOL: &[(&str, &str)];
    /// For each habit but the first and the last, the player that shows it: a built-in bot, or a
    /// style in which a trait may have a range.
    const HABITS: [&str; 6];
    type Bot: ?Sized;

    fn model() -> &'static Model;
    fn master(mind: Mind) -> Box<Self::Bot>;
    fn builtin(name: &str) -> Option<Box<Self::Bot>>;
    fn scripted(style: Style) -> Box<Self::Bot>;
    /// Plays the first of `bots` at two seats, the second at three, and the third at more.
    fn session(bots: Vec<Box<Self::Bot>>) -> Session;
    /// Plays one game by the default rules.
    fn play(bots: &mut [Box<Self::Bot>], rng: &Rng, wanted: Wanted) -> Outcome;
}

/// How much of an outcome is needed. Less is quicker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Winners,
    Ranks,
    Tables,
}

pub struct Outcome {
    /// For each seat that named the solution, how many did so before it.
    pub places: Vec<Option<usize>>,
    pub moves: usize,
    /// Each card's owner, and what each seat saw.
    pub owners: Vec<usize>,
    pub tables: Vec<Table>,
}

impl Outcome {
    pub fn has_won(&self, seat: usize) -> bool {
        self.places[seat] == Some(0)
    }

    /// Mostly for winning, and a little for each seat that is beaten.
    pub fn reward(&self, seat: usize) -> f64 {
        let rivals = (self.places.len() - 1) as f64;
        let beaten = self.places[seat].map_or(0.0, |place| 1.0 - place as f64 / rivals);
        0.8 * f64::from(self.has_won(seat)) + 0.2 * beaten
    }
}

pub fn seating(seat: usize, players: usize, cards: usize, rng: &Rng) -> Seating {
    Seating::new(1, seat, players, (players * cards) as u32, None, rng.bits() as u32)
}

/// The generator of one game. Each `purpose` has its own deals, so that nothing is measured on the
/// deals that it was fitted to.
pub fn rng(purpose: &str, game: usize) -> Rng {
    let mix = |seed: u64, more: u64| Rng::new(seed ^ more).bits();
    Rng::new(mix(purpose.bytes().map(u64::from).fold(0, mix), game as u64))
}
