//! A simple rival of the kind that students write, with an adjustable trait for each of its ideas.

use dealer_example_players::cluedo::{Expert, Naive};
use dealer_sdk::{
    Holder,
    cluedo::{Bot, Card, Move, Question, View},
};

use crate::style::Style;

pub const TRAITS: [&str; 13] = [
    // Suspects the cards that rivals list, and those that it has listed itself.
    "watch",
    "keep",
    // Clears the cards that are left out of long lists, and those that fill short ones.
    "omissions",
    "padding",
    // Suspects the rest of a short list of which it was shown a card.
    "forced",
    // The share of the seat's possible cards that it lists.
    "length",
    // The chance of adding each card of its own, and each other card that the seat cannot hold.
    "pad-own",
    "pad-known",
    // If this is above 0.5, it pads with the same cards each time.
    "loyal",
    // If this is above 0.5, it swaps one of its own cards for another, to fake a different hand.
    "lie",
    // If this is above 0.5, it keeps asking one seat until it knows that seat's hand.
    "focus",
    // Guesses when a rival has fewer than 4 × nerve − 1 cards left to see...
    "nerve",
    // ...unless it has more than 11 − 10 × caution suspects to spare itself.
    "caution",
];

pub struct Rival {
    style: Style,
    /// A random number for each card, fixed for the game.
    luck: Vec<f64>,
}

impl Rival {
    pub fn new(style: Style) -> Self {
        Self { style, luck: Vec::new() }
    }

    /// Sorts `cards` so that those most likely to be hidden come first.
    fn ranked(&self, view: &View, cards: Vec<Card>) -> Vec<Card> {
        let [watch, keep, omissions, padding, forced] = self.style.values();
        let mut suspicion = vec![0.0; self.luck.len()];
        for round in view.history() {
            let share = round.cards.len() as f64 / f64::from(view.num_cards());
            let change = match (round.asker == view.seat(), round.shown) {
                (true, true) => keep + forced * (1.0 - share),
                (true, false) => keep + 2.0,
                (false, _) if share > 0.5 => watch + omissions,
                (false, _) => watch - padding,
            };
            round.cards.iter().for_each(|&card| suspicion[card as usize] += change);
        }
        let holders = |card| {
            view.opponents()
                .iter()
                .filter(move |&&it| view.notebook().can_be(card, Holder::Seat(it)))
        };
        let score = |card: Card| match holders(card).count() {
            _ if !view.notebook().can_be(card, Holder::Solution) => f64::MIN,
            0 => f64::MAX,
            holders => {
                suspicion[card as usize] - 0.5 * holders as f64 + 0.1 * view.rng().fraction()
            }
        };
        let mut scored: Vec<_> = cards.into_iter().map(|card| (card, score(card))).collect();
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        scored.into_iter().map(|(card, _)| card).collect()
    }

    fn should_gamble(&self, view: &View) -> bool {
        let [.., nerve, caution] = self.style.values::<{ TRAITS.len() }>();
        let needed = view.opponents().len() * view.cards_per_player();
        let left = |&rival: &usize| {
            let is_useful = |asked| asked == view.seat() || view.opponents().contains(&asked);
            let shows = view
                .history()
                .iter()
                .filter(|it| it.asker == rival && it.shown && is_useful(it.asked));
            needed.saturating_sub(shows.count())
        };
        let spare = view.notebook().candidates(Holder::Solution).len() - view.hidden();
        view.opponents().iter().any(|rival| (left(rival) as f64) < 4.0 * nerve - 1.0)
            && spare as f64 <= 11.0 - 10.0 * caution
    }
}

impl Bot for Rival {
    fn game_start(&mut self, view: &View) {
        self.luck = (0..=view.num_cards()).map(|_| view.rng().fraction()).collect();
    }

    fn make_move(&mut self, view: &View) -> Move {
        let [.., length, pad_own, pad_known, loyal, lie, focus] = self.style.values::<11>();
        let (notebook, rng) = (view.notebook(), view.rng());
        if notebook.solution().is_some() || self.should_gamble(view) {
            return Move::guess(self.forced_guess(view));
        }
        let open = |seat| {
            let mut cards = notebook.candidates(Holder::Seat(seat));
            cards.retain(|&card| notebook.holder(card).is_none());
            cards
                .iter()
                .any(|&card| notebook.can_be(card, Holder::Solution))
                .then_some((seat, cards))
        };
        let seats = if focus > 0.5 {
            view.opponents().to_vec()
        } else {
            rng.sample(view.opponents(), usize::MAX)
        };
        let Some((seat, open)) = seats.into_iter().find_map(open) else {
            return Move::guess(self.forced_guess(view));
        };
        let mut cards = self.ranked(view, open);
        cards.truncate(((length * cards.len() as f64).ceil() as usize).max(1));

        let luckiest = |cards: &[Card]| {
            cards
                .iter()
                .copied()
                .max_by(|&a, &b| self.luck[a as usize].total_cmp(&self.luck[b as usize]))
        };
        let mut planted = None;
        if lie > 0.5 && cards.len() > view.hidden() + 1 {
            let withheld = luckiest(&cards);
            cards.retain(|&card| Some(card) != withheld);
            planted = luckiest(view.hand());
        }
        cards.extend((1..=view.num_cards()).filter(|&card| {
            let chance = if view.hand().contains(&card) { pad_own } else { pad_known };
            let luck = if loyal > 0.5 { self.luck[card as usize] } else { rng.fraction() };
            !notebook.can_be(card, Holder::Seat(seat)) && (luck < chance || planted == Some(card))
        }));
        cards.sort_unstable();
        Move::ask(seat, cards)
    }

    fn forced_guess(&mut self, view: &View) -> Vec<Card> {
        let ranked = self.ranked(view, view.notebook().candidates(Holder::Solution));
        ranked.get(..view.hidden()).map_or_else(|| Naive.forced_guess(view), <[_]>::to_vec)
    }

    fn show(&mut self, view: &View, question: &Question) -> Card {
        Expert.show(view, question)
    }
}
