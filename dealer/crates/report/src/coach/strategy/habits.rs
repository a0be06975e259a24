//! Learns from a run's games what a seat's choices say about where the cards are.
//!
//! Each card gets a *sign*, such as "named twice, the last time just now". For each sign we count how
//! often such a card was with the seat, in the solution or elsewhere, against how often the facts
//! alone would have it there. The ratio is the weight of that sign. So nothing is assumed about how
//! bots play: one that never names its own cards is read, and so is one that names decoys.

use dealer_games::analysis::Chances;

use super::{
    positions::{Position, StudiedGame},
    signs::Signs,
};

const SIGNS: usize = 30;
/// Added to both counts, so that a sign that is seldom seen has little weight.
const PRIOR: f32 = 2.0;

/// Which of a position's signs are read.
pub type Channel = fn(&Position) -> &[Signs];

/// By sign, then for the seat itself, the solution and elsewhere: how many cards were there, and
/// how many were expected.
type Counts = [[[f32; 2]; 3]; SIGNS];

pub struct Habits {
    channel: Channel,
    all: Counts,
    by_game: Vec<Counts>,
}

/// The weights for reading one game.
pub struct Reader {
    channel: Channel,
    weights: [[f32; 3]; SIGNS],
}

impl Habits {
    /// Learns from the bot's own turns, on which it watches its rivals, or else from theirs.
    pub fn learn(games: &[StudiedGame], on_own_turns: bool, channel: Channel) -> Self {
        let count = |game: &StudiedGame| {
            let mut counts = Counts::default();
            for position in game.turns_by(on_own_turns) {
                channel(position).iter().for_each(|it| add(&mut counts, game, &position.facts, it));
            }
            counts
        };
        let by_game: Vec<Counts> = games.iter().map(count).collect();
        let mut all = Counts::default();
        for counts in &by_game {
            let cells = all.as_flattened_mut().as_flattened_mut().iter_mut();
            cells.zip(counts.as_flattened().as_flattened()).for_each(|(sum, one)| *sum += one);
        }
        Self { channel, all, by_game }
    }

    /// Leaves out what game `index` itself taught, which would be hindsight.
    pub fn reader(&self, index: usize) -> Reader {
        let weight = |sign: usize, place: usize| {
            let [found, expected] =
                [0, 1].map(|it| self.all[sign][place][it] - self.by_game[index][sign][place][it]);
            (found.max(0.0) + PRIOR) / (expected.max(0.0) + PRIOR)
        };
        let weights = std::array::from_fn(|sign| std::array::from_fn(|place| weight(sign, place)));
        Reader { channel: self.channel, weights }
    }
}

fn add(counts: &mut Counts, game: &StudiedGame, facts: &Chances, signs: &Signs) {
    for (card, &sign) in signs.by_card.iter().enumerate() {
        let (row, owner) = (facts.of(card), game.owners[card]);
        // A card whose place is known says nothing about the sign.
        if row[owner] < 1.0 {
            let (held, hidden) = (row[signs.seat], row[game.seats]);
            let counts = &mut counts[usize::from(sign)];
            counts[class(owner, signs.seat, game.seats)][0] += 1.0;
            for (count, expected) in counts.iter_mut().zip([held, hidden, 1.0 - held - hidden]) {
                count[1] += expected;
            }
        }
    }
}

fn class(place: usize, seat: usize, seats: usize) -> usize {
    if place == seat { 0 } else { 1 + usize::from(place != seats) }
}

impl Reader {
    /// `chances`, once the signs of `position` are taken into account.
    pub fn read(&self, position: &Position, chances: &Chances) -> Chances {
        let all = (self.channel)(position);
        if all.is_empty() || position.was_provable {
            return chances.clone();
        }
        chances.weighed(|card, row| {
            let seats = row.len() - 1;
            for signs in all {
                let weights = &self.weights[usize::from(signs.by_card[card])];
                for (place, cell) in row.iter_mut().enumerate() {
                    *cell *= weights[class(place, signs.seat, seats)];
                }
            }
        })
    }
}
