//! A sound bot with one planted weakness, named by its argument. The coach must find that weakness.

use dealer_example_players::{cluedo as cluedo_bots, deduction as deduction_bots};
use dealer_sdk::{
    Holder,
    cluedo::{self, Card, Move, Question},
    deduction::{self, Accusation},
};

struct Planted(String);

impl cluedo::Bot for Planted {
    fn make_move(&mut self, view: &cluedo::View) -> Move {
        let (notebook, rng) = (view.notebook(), view.rng());
        let (likeliest, chance) = notebook.likeliest().expect("true facts");
        let enough = match self.0.as_str() {
            "timid" => 1.0,
            "rash" => 0.02,
            _ => 0.45,
        };
        if chance >= enough {
            return Move::guess(likeliest);
        }
        let open = |seat| {
            let mut cards = notebook.candidates(Holder::Seat(seat));
            cards.retain(|&card| notebook.holder(card).is_none());
            (!cards.is_empty()).then_some((seat, cards))
        };
        let seats = rng.sample(view.opponents(), view.players());
        let (seat, cards) = seats.into_iter().find_map(open).expect("an open card");
        match self.0.as_str() {
            "open_hand" => Move::ask(seat, cards),
            "one_card" => Move::ask(seat, [vec![rng.pick(&cards)], view.hand().to_vec()].concat()),
            // Pad the list with every card that the seat cannot hold, so that the list reveals
            // nothing.
            _ => {
                let is_listed = |&card: &Card| notebook.holder(card) != Some(Holder::Seat(seat));
                Move::ask(seat, (1..=view.num_cards()).filter(is_listed).collect::<Vec<_>>())
            }
        }
    }

    fn forced_guess(&mut self, view: &cluedo::View) -> Vec<Card> {
        view.notebook().likeliest().expect("true facts").0
    }

    fn show(&mut self, view: &cluedo::View, question: &Question) -> Card {
        match self.0.as_str() {
            "lowest_first" => question.options[0],
            _ => cluedo_bots::Expert.show(view, question),
        }
    }
}

/// Assumes that a seat always shows its lowest card, for as long as the facts allow that.
struct ShowReader(Planted);

impl cluedo::Bot for ShowReader {
    fn make_move(&mut self, view: &cluedo::View) -> Move {
        let mut hunch = view.notebook().clone();
        for round in view.history().iter().filter(|round| round.asker == view.seat()) {
            let lower = round.cards.iter().copied().filter(|&card| Some(card) < round.card);
            hunch.assume_holds_none(round.asked, &lower.collect::<Vec<_>>());
        }
        hunch.solution().map_or_else(|| self.0.make_move(view), Move::guess)
    }
}

impl deduction::Bot for Planted {
    fn accuse(&mut self, view: &deduction::View) -> Accusation {
        let is_proven = view.notebook().solution().is_some();
        let mut named = deduction_bots::best_move(view).cards();
        let category = view.deck().categories()[0];
        let mut swap_in = |cards: Vec<_>| {
            if let Some(card) = cards.into_iter().find(|card| category.contains(card)) {
                named[0] = card;
            }
        };
        match self.0.as_str() {
            "forgetful" if !is_proven => {
                let own = view.history().iter().filter(|round| round.accuser == view.seat());
                swap_in(own.filter_map(|round| round.card).collect());
            }
            "always_bluffs" if !is_proven => swap_in(view.hand().to_vec()),
            _ => {}
        }
        named.into()
    }
}

fn main() {
    let planted = || Planted(std::env::args().nth(1).unwrap_or_default());
    let in_cluedo = match planted().0.as_str() {
        "show_reader" => cluedo::session(ShowReader(planted())),
        _ => cluedo::session(planted()),
    };
    in_cluedo.or(deduction::session(planted())).run();
}
