//! The questions about a view that the trackers of Deduction and Clue have in common.

use dealer_protocol::{
    Name,
    deduction::{Accusation, GameStart},
};
use dealer_sdk::deduction::View;
use serde_json::{Value, json};

use crate::{
    analysis::{BadMessage, Choice, Sheet, Written, check_cards, check_seat, names},
    cards::deck::{CATEGORIES, MAX_CARDS},
};

pub fn sheet(view: &View) -> Sheet {
    Sheet::of(view.notebook(), &deck(view), view.players())
}

pub fn likeliest(view: &View) -> Option<(Vec<String>, f64)> {
    let (likeliest, chance) = view.notebook().likeliest()?;
    Some((names(&likeliest.cards()), chance))
}

/// The places in the deck at which a new category begins.
pub fn categories(view: &View) -> Vec<usize> {
    let [people, weapons, _] = view.deck().categories();
    vec![people.len(), people.len() + weapons.len()]
}

/// The cards of a move, as the journal numbers it.
pub fn cards(view: &View, numbers: &[u32]) -> Vec<Name> {
    numbers.iter().filter_map(|&card| view.deck().cards().nth(card as usize)).collect()
}

/// The reply that names three cards, or that shows one or none.
pub fn reply(cards: &[Name]) -> Value {
    match cards {
        [person, weapon, location] => {
            json!({"person": person, "weapon": weapon, "location": location})
        }
        _ => json!({"card": cards.first()}),
    }
}

pub fn show(view: &View, asker: usize, named: Accusation, shown: usize) -> Choice {
    let place = |named| view.deck().cards().position(|card| card == named);
    Choice::Show { asker, listed: named.cards().into_iter().filter_map(place).collect(), shown }
}

/// Checks the seats and cards of a notice that may have been written by hand.
pub fn check_round(
    view: &View,
    asker: usize,
    named: Accusation,
    refuter: Option<usize>,
    card: Option<Name>,
) -> Result<(), BadMessage> {
    for seat in refuter.into_iter().chain([asker]) {
        check_seat(seat, view.players())?;
    }
    let categories = view.deck().categories().into_iter().zip(CATEGORIES);
    for (named, (cards, category)) in named.cards().into_iter().zip(categories) {
        check_cards(&[named], cards, category)?;
    }
    check_cards(card.as_slice(), &deck(view), "card")
}

/// The warning for a notice that does not say who refuted.
pub fn without_refuter(written: &Written) -> Option<String> {
    let doubt = "there is no `refuter`, which is taken to mean that nobody refuted";
    (!written.fields.contains_key("refuter")).then(|| doubt.to_owned())
}

fn deck(view: &View) -> Vec<Name> {
    view.deck().cards().collect()
}

pub fn check_start(start: &GameStart) -> Result<(), BadMessage> {
    let deck: Vec<Name> = start.deck.cards().collect();
    if deck.len() > MAX_CARDS || start.deck.categories().iter().any(|cards| cards.is_empty()) {
        return Err(BadMessage(format!(
            "a deck has cards of each category, and at most {MAX_CARDS} in all"
        )));
    }
    let (players, dealt) = (start.players, deck.len() - CATEGORIES.len());
    if !(1..=dealt.max(1)).contains(&players) {
        return Err(BadMessage(format!(
            "this deck takes 1 to {} players, not {players}",
            dealt.max(1)
        )));
    }
    check_seat(start.seat, players)?;
    check_cards(&start.hand, &deck, "card")
}
