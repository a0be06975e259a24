//! Spreads a schedule's games evenly over its cells.

/// Takes turns between cells, `step` rounds at a time, until each has had all its rounds.
/// A cell's `lengths` entry is its number of rounds, and each round has `width` games.
/// Gives the cell of game `index`, the first round of its turn, and its place in that turn.
pub fn interleave(lengths: &[u64], step: u64, width: u64, index: u64) -> (usize, u64, u64) {
    let before = |turn: u64| lengths.iter().map(|&all| all.min(turn * step) * width).sum::<u64>();
    let (mut turn, mut beyond) = (0, lengths.iter().max().map_or(0, |most| most.div_ceil(step)));
    while beyond - turn > 1 {
        let middle = turn.midpoint(beyond);
        *(if before(middle) <= index { &mut turn } else { &mut beyond }) = middle;
    }
    let mut place = index - before(turn);
    for (cell, &all) in lengths.iter().enumerate() {
        let games = all.saturating_sub(turn * step).min(step) * width;
        if place < games {
            return (cell, turn * step, place);
        }
        place -= games;
    }
    unreachable!("game {index} is beyond the schedule")
}
