//! Whether to accuse without proof: our own chance, against the chance that a rival wins first.

use dealer_sdk::Rng;

use super::ACCUSING;
use crate::{
    deduction::master::naming,
    master::{Belief, Knowledge, Mind, flag},
};

/// The features of accusing. Passing has no features.
pub const FEATURES: [&str; 9] = [
    "accuse",
    "accuse-chance",
    "accuse-log-chance",
    "accuse-nearly-certain",
    "accuse-rival-could-guess",
    "accuse-rival-named-it",
    "accuse-rival-unrefuted",
    "accuse-rivals-weak",
    "accuse-rivals",
];

/// With a smaller chance it always passes.
const MIN_CHANCE: f32 = 0.15;
/// How many of a category's likeliest cards are tried.
const SUSPECTS: usize = 3;

/// The likeliest solution that is not one of the `wrong` accusations, and its chance.
pub fn likeliest(
    knowledge: &Knowledge,
    belief: &Belief,
    wrong: &[Vec<usize>],
) -> (Vec<usize>, f32) {
    let chance = |cards: &[usize]| cards.iter().map(|&card| belief.hidden(card)).product::<f32>();
    let [people, weapons, locations] = [0, 1, 2].map(|kind| {
        let cards = knowledge.parts[kind].cards.clone();
        let mut cards: Vec<_> =
            cards.filter(|&it| knowledge.can_be(it, knowledge.solution())).collect();
        cards.sort_by(|&a, &b| belief.hidden(b).total_cmp(&belief.hidden(a)));
        cards.truncate(SUSPECTS);
        cards
    });
    let mut best = (belief.likeliest(knowledge), 0.0);
    for &person in &people {
        for &weapon in &weapons {
            for cards in locations.iter().map(|&location| [person, weapon, location]) {
                if chance(&cards) > best.1 && !wrong.iter().any(|it| *it == cards) {
                    best = (cards.into(), chance(&cards));
                }
            }
        }
    }
    let left = 1.0 - wrong.iter().map(|cards| chance(cards)).sum::<f32>();
    (best.0, best.1 / left.max(best.1).max(f32::MIN_POSITIVE))
}

pub fn is_worth_it(mind: &Mind, belief: &Belief, chance: f32, rng: &Rng) -> bool {
    let knowledge = &mind.knowledge;
    let rivals = knowledge.rivals().count() as f32;
    if chance < MIN_CHANCE || rivals == 0.0 {
        return false;
    }
    let denied = denied(knowledge);
    let (mut none_guesses, mut none_wins, mut weak, mut unrefuted) = (1.0, 1.0, 0.0, false);
    for rival in knowledge.rivals() {
        let [random, naive, ..] = belief.habits[rival];
        let blind = (1.0 - random) / solutions_left(knowledge, belief, &denied, rival);
        // The rival's next suggestion rules out more, so it does better than a blind guess.
        (none_guesses, none_wins) =
            (none_guesses * (1.0 - blind), none_wins * (1.0 - blind.sqrt()));
        weak += (random + naive) / rivals;
        unrefuted |= knowledge.rounds_of(rival).next_back().is_some_and(|it| it.refuter.is_none());
    }
    let accusing = [
        1.0,
        chance,
        chance.ln(),
        flag(chance > 0.9),
        1.0 - none_guesses,
        naming::threat(knowledge, belief),
        flag(unrefuted),
        weak,
        1.0 - 1.0 / rivals,
    ];
    mind.choose(ACCUSING, 1.0 - none_wins, &[[0.0; FEATURES.len()], accusing], rng) == 1
}

/// By seat and card: whether the seat has passed on the card in public.
fn denied(knowledge: &Knowledge) -> Vec<Vec<bool>> {
    let mut denied = vec![vec![false; knowledge.cards()]; knowledge.seats()];
    for round in &knowledge.rounds {
        let asked = (1..knowledge.seats()).map(|step| (round.asker + step) % knowledge.seats());
        for seat in asked.take_while(|&seat| Some(seat) != round.refuter) {
            round.cards.iter().for_each(|&card| denied[seat][card] = true);
        }
    }
    denied
}

/// Roughly how many solutions `rival` has yet to tell apart; at least 1.
fn solutions_left(
    knowledge: &Knowledge,
    belief: &Belief,
    denied: &[Vec<bool>],
    rival: usize,
) -> f32 {
    // For each card, the chance that another seat holds it and has not shown it to the rival.
    let elsewhere = |card| (1.0 - belief.hidden(card) - belief.chance(card, rival)).max(0.0);
    let mut unseen: Vec<f32> = (0..knowledge.cards()).map(elsewhere).collect();
    for round in knowledge.rounds_of(rival) {
        let Some(refuter) = round.refuter else { continue };
        let options = round.shown.as_ref().map_or(&round.cards[..], std::slice::from_ref);
        let total: f32 = options.iter().map(|&card| belief.chance(card, refuter)).sum();
        for &card in options {
            unseen[card] = (unseen[card] - belief.chance(card, refuter) / total.max(1e-6)).max(0.0);
        }
    }
    let is_found = |&card: &usize| (0..knowledge.seats()).all(|it| it == rival || denied[it][card]);
    let choices = knowledge.parts.iter().map(|part| {
        let found: f32 = part.cards.clone().filter(is_found).map(|it| belief.hidden(it)).sum();
        1.0 + (1.0 - found).max(0.0) * unseen[part.cards.clone()].iter().sum::<f32>()
    });
    choices.product()
}
