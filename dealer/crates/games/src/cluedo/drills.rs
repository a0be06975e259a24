//! What `dealer check` tries in Generalized Clue.

use super::Cluedo;
use crate::{
    Rules,
    drills::{
        Drills,
        SentAs::{Notice, Request},
        Situation, Variant,
    },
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
            Rules::from([
                ("cards_per_player".to_owned(), each.into()),
                ("hidden".to_owned(), hidden.into()),
            ])
        };
        Some(Variant {
            name: "a custom deck",
            advice: "take `num_cards`, `hidden` and `cards_per_player` from game_start",
            rules: [(1, 1), (7, 4)].map(sized).into(),
        })
    }
}
