//! Learns from a run's games what a seat's choices reveal about where the cards are.
//!
//! Each card gets a *sign*, such as "named twice, most recently on the last turn". For each sign,
//! we count how often such a card was with the seat, in the solution or elsewhere, and divide by
//! how often the facts alone predict. That ratio is the sign's weight. Nothing is assumed about how
//! bots play, so this works both for a bot that never names its own cards and for one that names
//! them as decoys.
//!
//! To *read* a seat is to adjust the cards' probabilities by these weights.

use dealer_games::analysis::Chances;

use super::{
    positions::{Position, StudiedGame},
    signs::Signs,
};

const SIGNS: usize = 30;
/// Added to both counts, so that a sign that is seldom seen has little weight.
const PRIOR: f32 = 2.0;

/// Selects which of a position's signs to use: those from questions, or those from shown cards.
pub type Channel = fn(&Position) -> &[Signs];

/// The actual and the expected number of cards, for each sign and each of three places: the seat's
/// own hand, the solution and elsewhere.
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
    /// Learns the rivals' habits, as seen on the bot's turns, if `on_own_turns` is set. Otherwise
    /// it learns the bot's habits, as seen on the rivals' turns.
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

    /// Returns the weights for game `index`. They leave out that game's own counts, since using
    /// them would be hindsight.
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
    /// Returns `chances`, adjusted by the signs of `position`.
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
