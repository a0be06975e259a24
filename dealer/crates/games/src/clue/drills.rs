//! What `dealer check` tries in Clue.

use dealer_sdk::{
    clue::{self, Accusation, Bot, Suggestion, View},
    deduction::Bot as _,
};

use dealer_example_players::clue::Random;

use super::Clue;
use crate::{
    builtin::Builtin,
    deduction::{Deduction, drills::Staller},
    drills::{
        Drills,
        SentAs::{Notice, Request},
        Situation, Variant,
    },
};

impl Drills for Clue {
    fn situations(&self) -> Vec<Situation> {
        let mut all = vec![
            Situation::new("its turn", "make_suggestion", Request),
            Situation::new("a chance to accuse", "may_accuse", Request),
        ];
        all.extend(Situation::reveals("check_suggestion"));
        all.extend([
            Situation::new("a card that it sees", "suggested", Notice)
                .with("a card", |notice| !notice["card"].is_null()),
            Situation::new("a card that it does not see", "suggested", Notice)
                .with("a refuter and no `card`", |notice| {
                    !notice["refuter"].is_null() && notice["card"].is_null()
                }),
            Situation::new("an unrefuted suggestion", "suggested", Notice)
                .with("a null refuter", |notice| notice["refuter"].is_null()),
            Situation::new("a wrong accusation", "accused", Notice)
                .with("`correct` false", |notice| notice["correct"] == false),
            Situation::new("a right accusation", "accused", Notice)
                .with("`correct` true", |notice| notice["correct"] == true),
            Situation::new("forced guess", "forced_guess", Request),
        ]);
        all
    }

    fn variant(&self) -> Option<Variant> {
        Deduction.variant()
    }

    fn unusual_opponent(&self) -> Option<Builtin> {
        Some(Builtin::new("opponent", "brings about rare situations", || clue::session(Hasty)))
    }
}

/// Suggests its own cards where it can, so that often nobody refutes it, and soon accuses at a
/// guess. It keeps the rules of `strict`.
struct Hasty;

impl Bot for Hasty {
    fn suggest(&mut self, view: &View) -> Suggestion {
        let own = Some(Staller.accuse(view)).filter(|&own| !view.has_suggested(own));
        own.unwrap_or_else(|| Random.suggest(view))
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        let guess = || view.unseen().map(|cards| view.rng().pick(cards)).into();
        view.unrefuted().or_else(|| (view.rng().below(3) == 0).then(guess))
    }
}
