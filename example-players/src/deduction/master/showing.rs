//! What showing a card would give away.

use crate::master::{Knowledge, flag};

pub const FEATURES: [&str; 5] =
    ["show-exposed", "show-decoy", "show-named-before", "show-last-secret", "show-wide-category"];

pub fn features(knowledge: &Knowledge, asker: usize, card: usize) -> [f32; FEATURES.len()] {
    let category =
        knowledge.parts.iter().map(|part| &part.cards).find(|cards| cards.contains(&card));
    let category = category.cloned().unwrap_or_default();
    let is_secret = |&&card: &&usize| category.contains(&card) && !knowledge.has_seen(asker, card);
    let secrets = knowledge.hand.iter().filter(is_secret).count();
    let has_named = |seat| flag(knowledge.rounds_of(seat).any(|round| round.cards.contains(&card)));
    [
        knowledge.exposure(card),
        has_named(knowledge.seat),
        has_named(asker),
        1.0 / secrets.max(1) as f32,
        category.len() as f32 / knowledge.cards() as f32,
    ]
}
