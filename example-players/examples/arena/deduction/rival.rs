//! A simple rival of the kind that students write, with an adjustable trait for each of its ideas.

use dealer_example_players::deduction::Expert;
use dealer_sdk::{
    Holder, Name,
    deduction::{Accusation, Bot, CheckAccusation, View},
};

use crate::style::Style;

pub const TRAITS: [&str; 12] = [
    // If this is above 0.5, it leaves out the cards that the notebook rules out, and follows the
    // notebook's odds.
    "logic",
    "odds",
    // Favours the cards that rivals have named, that it has itself, and that nobody refuted.
    "watch",
    "keep",
    "unrefuted",
    // How seldom it strays from its favourite.
    "greed",
    // The chance of naming a card of its own, in an open category and in a solved one.
    "decoy",
    "cover",
    // From one decoy a turn to three.
    "most-decoys",
    // The chance that a decoy is the same as last time.
    "loyal",
    // Names no decoy once few solutions are left, up to 30.
    "honest-end",
    // If this is above 0.5, it shows cards as the expert does.
    "discreet",
];

pub struct Rival(pub Style);

impl Rival {
    /// The favourite card of each category, and how many cards it was chosen from.
    fn favourites(&self, view: &View) -> [(Name, usize); 3] {
        let [logic, odds, watch, keep, unrefuted, greed] = self.0.values();
        let appeal = |card: Name| {
            let rounds = view.history().iter().filter(|it| it.accusation.cards().contains(&card));
            let mentions =
                rounds.map(|round| match (round.accuser == view.seat(), round.refuter) {
                    (true, _) => keep,
                    (false, Some(_)) => watch,
                    (false, None) => watch + 2.0 * unrefuted,
                });
            let chance = || view.notebook().probability(card, Holder::Solution).max(1e-9);
            let by_odds = if odds > 0.0 { 2.0 * odds * chance().ln() } else { 0.0 };
            let noise = -(-view.rng().fraction().max(1e-12).ln()).ln();
            mentions.sum::<f64>() + by_odds + (1.001 - greed) * noise
        };
        view.unseen().map(|unseen| {
            let is_suspect =
                |&card: &Name| logic <= 0.5 || view.notebook().can_be(card, Holder::Solution);
            let cards: Vec<_> = unseen.iter().copied().filter(is_suspect).collect();
            let best =
                cards.iter().map(|&card| (card, appeal(card))).max_by(|a, b| a.1.total_cmp(&b.1));
            (best.map_or(unseen[0], |best| best.0), cards.len())
        })
    }
}

impl Bot for Rival {
    fn accuse(&mut self, view: &View) -> Accusation {
        let [.., decoy, cover, most_decoys, loyal, honest_end, _] =
            self.0.values::<{ TRAITS.len() }>();
        let (rng, favourites) = (view.rng(), self.favourites(view));
        let mut named = favourites.map(|(card, _)| card);
        let solutions: usize = favourites.iter().map(|(_, choices)| choices).product();
        if solutions as f64 <= 1.0 + 29.0 * honest_end {
            return named.into();
        }
        // Its latest decoys come first.
        let own_rounds = view.history().iter().rev().filter(|it| it.accuser == view.seat());
        let mut past: Vec<_> = own_rounds.flat_map(|round| round.accusation.cards()).collect();
        past.retain(|card| view.hand().contains(card));
        let (is_loyal, categories) = (rng.fraction() < loyal, view.deck().categories());
        let mut kinds = rng.sample(&[0, 1, 2], 3);
        kinds.sort_by_key(|&kind| {
            let is_usual =
                is_loyal && past.first().is_some_and(|card| categories[kind].contains(card));
            (cover == 0.0 || favourites[kind].1 > 1, !is_usual)
        });
        let mut left = 1 + (2.0 * most_decoys).round() as usize;
        for kind in kinds {
            let is_here = |card: &Name| categories[kind].contains(card);
            let own: Vec<_> = view.hand().iter().copied().filter(is_here).collect();
            let chance = if favourites[kind].1 == 1 { cover.max(decoy) } else { decoy };
            if left > 0 && !own.is_empty() && rng.fraction() < chance {
                let usual = past.iter().copied().find(is_here).filter(|_| is_loyal);
                (named[kind], left) = (usual.unwrap_or_else(|| rng.pick(&own)), left - 1);
            }
        }
        // The same accusation would get the same answer.
        let named = Accusation::from(named);
        let is_stale =
            view.history().iter().any(|it| it.accuser == view.seat() && it.accusation == named);
        if is_stale { favourites.map(|(card, _)| card).into() } else { named }
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        self.favourites(view).map(|(card, _)| card).into()
    }

    fn show(&mut self, view: &View, request: &CheckAccusation) -> Name {
        let [.., discreet] = self.0.values::<{ TRAITS.len() }>();
        if discreet > 0.5 { Expert.show(view, request) } else { view.rng().pick(&request.options) }
    }
}
