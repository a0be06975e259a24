//! Reads hands from questions. Most bots ask about every card that they cannot place, so the few
//! that they leave out are their own.

use std::borrow::Cow;

use dealer_sdk::cluedo::{Card, Notebook, View};

/// The notebook, with the assumption that seats which ask in that way hold none of the cards that
/// they list. A seat is not believed if that assumption contradicts the facts. If that happens for
/// half or more of these seats, no seat is believed.
pub fn read(view: &View) -> Cow<'_, Notebook> {
    let claims: Vec<_> =
        view.opponents().iter().filter_map(|&seat| Some((seat, disowned(view, seat)?))).collect();
    let mut reading = Cow::Borrowed(view.notebook());
    let believed = believe(&mut reading, &claims);
    if 2 * believed > claims.len() { reading } else { Cow::Borrowed(view.notebook()) }
}

/// Adds the claims that fit, and counts them. Most claims are true, so trying many at once saves
/// work.
fn believe(reading: &mut Cow<Notebook>, claims: &[(usize, Vec<Card>)]) -> usize {
    let mut trial = Notebook::clone(reading);
    claims.iter().for_each(|(seat, cards)| trial.assume_holds_none(*seat, cards));
    if trial.contradiction().is_none() {
        *reading = Cow::Owned(trial);
        claims.len()
    } else if claims.len() > 1 {
        let (first, second) = claims.split_at(claims.len() / 2);
        believe(reading, first) + believe(reading, second)
    } else {
        0
    }
}

/// Every card that `seat` has listed, if its first list left out no more than its own hand and what
/// it may have learnt by then.
fn disowned(view: &View, seat: usize) -> Option<Vec<Card>> {
    let (history, hand_size) = (view.history(), view.cards_per_player());
    let start = history.iter().position(|round| round.asker == seat)?;
    let first = &history[start];
    let exits = view.exits().iter().filter(|exit| exit.round < first.round).count();
    let learnt: usize = (history[..start].iter())
        .map(|round| match (round.shown, round.asked == first.asked) {
            (false, true) => round.cards.len(),
            (true, _) => usize::from(round.cards.len() <= 1 + hand_size),
            (false, false) => 0,
        })
        .sum();
    if first.cards.len() + hand_size * (1 + exits) + learnt < view.num_cards() as usize {
        return None;
    }
    let lists = history.iter().filter(|round| round.asker == seat);
    let mut cards: Vec<_> = lists.flat_map(|round| round.cards.iter().copied()).collect();
    cards.sort_unstable();
    cards.dedup();
    Some(cards)
}
