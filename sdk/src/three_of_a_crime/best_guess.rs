//! Chooses among the solutions that fit, which are all equally likely. The dealer sends this choice
//! as `likeliest` in the `notebook` field, and `builtin:expert` plays it.

use super::View;
use crate::Name;

/// With more solutions than this, ruling out one makes no difference worth the work.
const FEW: u64 = 40;
/// How many of the cards that may be drawn next are tried.
const DRAWS: usize = 64;

/// The fitting guess whose failure would help the next seat least. It is random if the facts
/// contradict each other. This is for the dealer's own use, and may change.
#[doc(hidden)]
pub fn best_guess(view: &View) -> Vec<Name> {
    let (notebook, rng) = (view.notebook(), view.rng());
    let any_fitting =
        || notebook.sample(rng).unwrap_or_else(|| rng.sample(view.suspects(), view.match_length()));
    if !(3..=FEW).contains(&notebook.count()) || view.players() < 2 {
        return any_fitting();
    }
    // The next seat's chance grows with the number of different counts that its card can show.
    // Ruling out a solution removes one of those counts whenever no other solution gives the same
    // count.
    let solutions = rng.sample(&notebook.solutions().collect::<Vec<_>>(), FEW as usize);
    let mut times_alone = vec![0; solutions.len()];
    for _ in 0..DRAWS {
        let card = rng.sample(view.suspects(), view.match_length());
        let matches =
            |suspects: &Vec<Name>| suspects.iter().filter(|one| card.contains(one)).count();
        if view.clues().iter().any(|clue| matches(&clue.suspects) == card.len()) {
            continue;
        }
        let counts: Vec<_> = solutions.iter().map(matches).collect();
        for (times, count) in times_alone.iter_mut().zip(&counts) {
            let is_alone = counts.iter().filter(|&other| other == count).count() == 1;
            *times += usize::from(is_alone && *count < card.len());
        }
    }
    let best = solutions.into_iter().zip(times_alone).max_by_key(|&(_, times)| times);
    best.map_or_else(any_fitting, |(solution, _)| solution)
}
