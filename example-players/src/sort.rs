//! Puts cards in order of merit.

/// Equal cards keep their order. It is not generic, since every copy of a sort is slow to compile.
pub(crate) fn highest_first(cards: &mut [usize], merit: &dyn Fn(usize) -> f32) {
    cards.sort_by(|&one, &other| merit(other).total_cmp(&merit(one)));
}

/// As [`highest_first`], for cards or seats that come with their merit.
pub(crate) fn best_first(rated: &mut [(usize, f32)]) {
    rated.sort_by(|one, other| other.1.total_cmp(&one.1));
}
