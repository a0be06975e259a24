//! Which three cards to name: what they may win, what they would tell us, and what they would tell
//! the others.

use dealer_sdk::Rng;

use super::NAMING;
use crate::master::{Belief, Knowledge, Mind, Part, flag};

/// The first thirteen features describe the three cards together. The others are summed over the
/// cards.
pub const FEATURES: [&str; 13 + OF_A_CARD] = [
    "wins",
    "wins-relative",
    "wins-under-threat",
    "learns-if-shown",
    "learns-if-unrefuted",
    "learns-from-passes",
    "wins-next-if-shown",
    "wins-next-if-unrefuted",
    "wins-next-under-threat",
    "unrefuted",
    "unrefuted-with-one-decoy",
    "one-decoy",
    "two-decoys",
    "decoy-named-before",
    "decoy-named-last",
    "decoy-exposed",
    "decoy-named-by-others",
    "decoy-in-solved-category",
    "suspect",
    "suspect-named-before",
    "suspect-named-last",
    "suspect-named-by-others",
    "suspect-outshines-decoys",
    "nearly-certain",
    "named-before",
];
const OF_A_CARD: usize = 12;

/// How many of a category's likeliest cards are tried.
const SUSPECTS: usize = 3;

/// A card that we may name.
struct Pick {
    card: usize,
    is_decoy: bool,
    is_open: bool,
    hidden: f32,
    /// For each seat in the order of asking, the chance that it holds the card if no earlier one
    /// does.
    held: Vec<f32>,
    /// What we learn of the solution if the card is shown, and if nobody refutes; in nats.
    if_shown: f32,
    if_unrefuted: f32,
    /// The chance of the category's likeliest card: now, and if this card is shown.
    best: f32,
    best_if_shown: f32,
    features: [f32; OF_A_CARD],
}

/// Chooses three cards to name, other than those that are `banned`.
pub fn choose(mind: &Mind, belief: &Belief, banned: &[&[usize]], rng: &Rng) -> Vec<usize> {
    let knowledge = &mind.knowledge;
    let (threat, mentions) = (threat(knowledge, belief), knowledge.mentions(knowledge.seat));
    let [people, weapons, locations] =
        [0, 1, 2].map(|kind| shortlist(knowledge, belief, &knowledge.parts[kind], &mentions, rng));
    let (mut triples, mut candidates) = (Vec::with_capacity(125), Vec::with_capacity(125));
    for person in &people {
        for weapon in &weapons {
            for location in &locations {
                let picks = [person, weapon, location];
                let cards = picks.map(|pick| pick.card);
                if picks.iter().any(|pick| pick.is_open) && !banned.contains(&&cards[..]) {
                    triples.push(cards);
                    candidates.push(features(knowledge, picks, threat));
                }
            }
        }
    }
    if candidates.is_empty() {
        return belief.likeliest(knowledge);
    }
    triples[mind.choose(NAMING, belief.confidence.sqrt(), &candidates, rng)].into()
}

/// How close the best rival seems, from 0 to 1: the share of the solution that it last named.
pub fn threat(knowledge: &Knowledge, belief: &Belief) -> f32 {
    let last_rounds = knowledge.rivals().filter_map(|seat| knowledge.rounds_of(seat).next_back());
    let hits = last_rounds.map(|round| round.cards.iter().map(|&card| belief.hidden(card)).sum());
    hits.fold(0.0, f32::max) / 3.0
}

/// A category's likeliest cards, and two of our own as decoys: our favourite, and any other.
fn shortlist(
    knowledge: &Knowledge,
    belief: &Belief,
    part: &Part,
    mentions: &[f32],
    rng: &Rng,
) -> Vec<Pick> {
    // Shuffled, since ties that were broken by deck order would give our hand away.
    let cards = rng.sample(&part.cards.clone().collect::<Vec<_>>(), usize::MAX);
    let those_of = |owner| cards.iter().copied().filter(move |&card| knowledge.can_be(card, owner));
    let mut suspects: Vec<_> = those_of(knowledge.solution()).collect();
    suspects.sort_by(|&a, &b| belief.hidden(b).total_cmp(&belief.hidden(a)));
    let appeal = |card| mentions[card] + 1.0 - 4.0 * knowledge.exposure(card);
    let mut decoys: Vec<_> = those_of(knowledge.seat).map(|card| (card, appeal(card))).collect();
    if let Some(favourite) = (0..decoys.len()).max_by(|&a, &b| decoys[a].1.total_cmp(&decoys[b].1))
    {
        decoys.swap(0, favourite);
    }
    let loudest_decoy = decoys.first().map_or(0.0, |&(_, appeal)| (appeal - 1.0).max(0.0));
    let [best, second] = [0, 1].map(|rank| suspects.get(rank).map_or(0.0, |&it| belief.hidden(it)));
    let last_round = knowledge.rounds_of(knowledge.seat).next_back();

    let pick = |card: usize| {
        let (is_decoy, hidden) = (knowledge.can_be(card, knowledge.seat), belief.hidden(card));
        let mut left = 1.0_f32;
        let held = knowledge.others().map(|seat| {
            let chance = belief.chance(card, seat);
            let held = (chance / left.max(1e-6)).min(1.0);
            left -= chance;
            held
        });
        let (decoy, before) = (flag(is_decoy), flag(mentions[card] > 0.0));
        let last = flag(last_round.is_some_and(|round| round.cards.contains(&card)));
        let by_others = flag(
            knowledge
                .rounds
                .iter()
                .any(|it| it.asker != knowledge.seat && it.cards.contains(&card)),
        );
        let elsewhere = (1.0 - hidden).max(1e-4);
        Pick {
            card,
            is_decoy,
            is_open: knowledge.owner(card).is_none(),
            hidden,
            held: held.collect(),
            if_shown: -elsewhere.ln(),
            if_unrefuted: if is_decoy { 0.0 } else { -hidden.max(1e-4).ln() },
            best,
            best_if_shown: (if hidden == best { second } else { best } / elsewhere).min(1.0),
            features: [
                decoy * before,
                decoy * last,
                if is_decoy { knowledge.exposure(card) } else { 0.0 },
                decoy * by_others,
                decoy * best,
                hidden,
                hidden * before,
                hidden * last,
                hidden * by_others,
                hidden * (mentions[card] - loudest_decoy).clamp(-2.0, 2.0),
                flag(hidden > 0.9),
                (1.0 - decoy) * before,
            ],
        }
    };
    let decoys = decoys.iter().take(2).map(|&(card, _)| card);
    suspects.iter().copied().take(SUSPECTS).chain(decoys).map(pick).collect()
}

/// The three cards' places are taken to be independent.
fn features(knowledge: &Knowledge, picks: [&Pick; 3], threat: f32) -> [f32; FEATURES.len()] {
    // The chance that each card is shown, and that every seat so far has passed.
    let (mut shown, mut passed, mut from_passes) = ([0.0; 3], 1.0, 0.0);
    for step in 0..knowledge.seats() - 1 {
        let held = picks.map(|pick| pick.held[step]);
        for kind in 0..3 {
            let (one, other) = (held[(kind + 1) % 3], held[(kind + 2) % 3]);
            shown[kind] += passed * held[kind] * (1.0 - (one + other) / 2.0 + one * other / 3.0);
        }
        passed *= held.iter().map(|held| 1.0 - held).product::<f32>();
        from_passes += passed * (0..3).map(|kind| held[kind] * picks[kind].hidden).sum::<f32>();
    }
    let product = |of: fn(&Pick) -> f32| picks.map(of).iter().product::<f32>();
    let (all_hidden, best) = (product(|pick| pick.hidden), product(|pick| pick.best).max(1e-9));
    let cards = picks.map(|pick| pick.card);
    let mut wrong =
        knowledge.rounds.iter().filter(|round| round.refuter.is_some() || round.is_bluff);
    let is_wrong =
        all_hidden > 0.0 && wrong.any(|round| round.cards[0] == cards[0] && round.cards == cards);
    let wins = if is_wrong { 0.0 } else { all_hidden };
    let unrefuted = (passed - all_hidden).max(0.0);

    let over_shows =
        |of: &dyn Fn(&Pick) -> f32| (0..3).map(|it| shown[it] * of(picks[it])).sum::<f32>();
    let next_if_shown = over_shows(&|pick| best * pick.best_if_shown / pick.best.max(1e-9));
    let next_if_unrefuted = unrefuted * product(|pick| if pick.is_decoy { pick.best } else { 1.0 });
    let decoys = picks.iter().filter(|pick| pick.is_decoy).count();
    let together = [
        wins,
        wins / best,
        wins * threat,
        over_shows(&|pick| pick.if_shown),
        unrefuted * picks.iter().map(|pick| pick.if_unrefuted).sum::<f32>(),
        from_passes,
        next_if_shown,
        next_if_unrefuted,
        (next_if_shown + next_if_unrefuted) * threat,
        unrefuted,
        unrefuted * flag(decoys == 1),
        flag(decoys == 1),
        flag(decoys == 2),
    ];
    let mut features = [0.0; FEATURES.len()];
    let (start, rest) = features.split_at_mut(together.len());
    start.copy_from_slice(&together);
    for pick in picks {
        rest.iter_mut().zip(pick.features).for_each(|(sum, feature)| *sum += feature);
    }
    features
}
