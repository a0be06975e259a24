//! Encodes how a seat has treated each card so far as a small number, its sign. [`super::habits`]
//! learns what each sign reveals.

/// The sign that one seat's choices so far give each card.
pub struct Signs {
    pub seat: usize,
    pub by_card: Vec<u8>,
}

/// The cards that one seat has named in public.
#[derive(Clone, Default)]
pub struct QuestionTrail {
    turns: usize,
    /// How often each card has been named, counting up to 2.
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

    /// Returns the sign of each card, or `None` before the seat's first turn.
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

/// Records, for each of the `listed` cards that was not shown, whether it comes before the `shown`
/// card in the deck and in the list. This exposes a bot that always shows its first or last option.
pub fn mark_shown(signs: &mut Vec<u8>, deck_size: usize, listed: &[usize], shown: usize) {
    signs.resize(deck_size, 0);
    let shown_at = listed.iter().position(|&card| card == shown).unwrap_or_default();
    for (place, &card) in listed.iter().enumerate().filter(|(_, card)| **card != shown) {
        if let Some(sign) = signs.get_mut(card) {
            *sign |= 1 << u8::from(card < shown) | 4 << u8::from(place < shown_at);
        }
    }
}
