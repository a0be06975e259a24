//! What `dealer check` tries in Clue.

use super::Clue;
use crate::{
    deduction::Deduction,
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
}
