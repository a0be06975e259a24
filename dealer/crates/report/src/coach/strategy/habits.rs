//! Learns from a run's games what a seat's choices say about where the cards are.
//!
//! Each card gets a *sign*, such as "named twice, the last time just now". For each sign we count how
//! often such a card was with the seat, in the solution or elsewhere, against how often the facts
//! alone would have it there. The ratio is the weight of that sign. So nothing is assumed about how
//! bots play: one that never names its own cards is read, and so is one that names decoys.

use dealer_games::analysis::Chances;

use super::positions::{Position, StudiedGame};

const SIGNS: usize = 30;
/// Added to both counts, so that a sign that is seldom seen has little weight.
const PRIOR: f32 = 2.0;

/// The sign that one seat's choices so far give each card.
pub struct Signs {
    pub seat: usize,
    pub by_card: Vec<u8>,
}

/// The cards that one seat has named in public.
#[derive(Clone, Default)]
pub struct QuestionTrail {
    turns: usize,
    /// By card.
    times: Vec<u8>,
    last: Vec<usize>,
    began_with_most_cards: bool,
}

impl QuestionTrail {
    pub fn add(&mut self, deck_size: usize, named: &[usize]) {
        if self.turns == 0 {
            (self.times, self.began_with_most_cards) =
                (vec![0; deck_size], 2 * named.len() > deck_size);
        }
        self.turns += 1;
        named.iter().for_each(|&card| self.times[card] = (self.times[card] + 1).min(2));
        self.last = named.to_vec();
    }

    /// `None` before the seat's first turn.
    pub fn signs(&self, seat: usize) -> Option<Signs> {
        let stage = match self.turns {
            0 => return None,
            1 => 0,
            2 | 3 => 1,
            _ => 2,
        };
        let base = 5 * (stage + 3 * u8::from(self.began_with_most_cards));
        let mut by_card: Vec<u8> = self.times.iter().map(|times| base + times).collect();
        self.last.iter().for_each(|&card| by_card[card] += 2);
        Some(Signs { seat, by_card })
    }
}

/// Notes, for each of the `listed` cards, whether the card shown came after it in the deck or in the
/// list. A bot that always shows its first or last option gives itself away in these.
pub fn mark_shown(signs: &mut Vec<u8>, deck_size: usize, listed: &[usize], shown: usize) {
    signs.resize(deck_size, 0);
    let shown_at = listed.iter().position(|&card| card == shown).unwrap_or_default();
    for (place, &card) in listed.iter().enumerate().filter(|(_, card)| **card != shown) {
        if let Some(sign) = signs.get_mut(card) {
            *sign |= 1 << u8::from(card < shown) | 4 << u8::from(place < shown_at);
        }
    }
}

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
