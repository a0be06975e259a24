//! What `dealer check` tries in Generalized Clue.

use dealer_sdk::cluedo::{self, Bot, Move, View};

use super::Cluedo;
use crate::{
    builtin::Builtin,
    drills::{
        Drills,
        SentAs::{Notice, Request},
        Situation, Variant,
    },
    rules_of,
};

impl Drills for Cluedo {
    fn situations(&self) -> Vec<Situation> {
        let mut all = vec![Situation::new("its turn", "make_move", Request)];
        all.extend(Situation::reveals("question"));
        all.extend([
            Situation::new("shown a card", "answer", Notice)
                .with("a card", |notice| !notice["card"].is_null()),
            Situation::new("an empty-handed answer", "answer", Notice)
                .with("a null card", |notice| notice["card"].is_null()),
            Situation::new("another's turn", "other_question", Notice),
            Situation::new("an opponent's guess", "player_exit", Notice)
                .with("the reason `guessed`", |notice| notice["reason"] == "guessed"),
            Situation::new("forced guess", "forced_guess", Request),
        ]);
        all
    }

    fn variant(&self) -> Option<Variant> {
        let sized = |(each, hidden): (u32, u32)| {
            rules_of([("cards_per_player", each.into()), ("hidden", hidden.into())])
        };
        Some(Variant {
            name: "a custom deck",
            advice: "take `num_cards`, `hidden` and `cards_per_player` from game_start",
            rules: [(1, 1), (7, 4)].map(sized).into(),
        })
    }

    fn unusual_opponent(&self) -> Option<Builtin> {
        Some(Builtin::new("opponent", "brings about rare situations", || cluedo::session(Hasty)))
    }
}

/// Asks once about its own cards, which nobody can show, and then guesses and leaves.
struct Hasty;

impl Bot for Hasty {
    fn make_move(&mut self, view: &View) -> Move {
        if view.history().iter().any(|round| round.asker == view.seat()) {
            return Move::guess(self.forced_guess(view));
        }
        Move::ask(view.rng().pick(view.opponents()), view.hand().to_vec())
    }
}
