//! Judges how close the other seats are to a right guess.

use dealer_sdk::cluedo::{Card, View};

/// The chance that a seat guesses on its next turn, by the number of cards that it has yet to see.
const READINESS: [f64; 3] = [1.0, 0.15, 0.005];

/// The share of the doubt about our guess that further questions can be expected to remove.
const PROGRESS: f64 = 0.7;

/// The share of the remaining opponents that we can expect to beat if we ask instead of guessing.
/// `cleared` is a seat that our question will probably show to hold none of the solution.
pub fn value_of_waiting(
    view: &View,
    solution: &[Card],
    chance: f64,
    cleared: Option<usize>,
) -> f64 {
    let mut seats: Vec<_> = view.opponents().iter().copied().chain([view.seat()]).collect();
    seats.retain(|&seat| Some(seat) != cleared && !is_cleared(view, seat, solution));
    let readiness = |&rival: &usize| {
        let missing = missing(view, rival, &seats).unwrap_or(usize::MAX);
        READINESS[missing.min(READINESS.len() - 1)]
    };
    let lost = view.opponents().iter().map(readiness).sum::<f64>() / view.opponents().len() as f64;
    (1.0 - lost) * (chance + PROGRESS * (1.0 - chance))
}

/// How many cards `rival` has yet to see in the hands of `seats`. `None` if it has been shown a
/// card twice, and so is not keeping track.
fn missing(view: &View, rival: usize, seats: &[usize]) -> Option<usize> {
    let mut unseen = vec![view.cards_per_player(); view.players()];
    let mut ours = Vec::new();
    for round in view.history().iter().filter(|round| round.asker == rival && round.shown) {
        unseen[round.asked] = unseen[round.asked].checked_sub(1)?;
        if round.card.is_some_and(|card| ours.contains(&card)) {
            return None;
        }
        ours.extend(round.card);
    }
    Some(seats.iter().filter(|&&seat| seat != rival).map(|&seat| unseen[seat]).sum())
}

/// Whether `seat` has denied, in public, that it holds any card of the solution.
fn is_cleared(view: &View, seat: usize, solution: &[Card]) -> bool {
    let denials = view.history().iter().filter(|round| round.asked == seat && !round.shown);
    solution.iter().all(|card| denials.clone().any(|round| round.cards.contains(card)))
}
