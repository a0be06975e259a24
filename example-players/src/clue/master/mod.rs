//! The master in Clue: the master of Deduction with weights of its own, and one more decision.

mod gamble;

use std::sync::{Arc, LazyLock};

use dealer_sdk::{
    Name,
    clue::{Accusation, Bot, CheckSuggestion, Suggestion, View},
    deduction::Bot as _,
};

use super::as_in_deduction;
use crate::{
    deduction::master::{self as shared, cues, naming, showing},
    master::{Mind, Model, Tuning},
};

pub static MODEL: Model = Model {
    habits: ["random", "naive", "logic", "counter", "bluffer", "decoy", "expert", "master"],
    states: cues::STATES,
    cues: cues::cues,
    decisions: &[&naming::FEATURES, &showing::FEATURES, &gamble::FEATURES],
    fitted: || &FITTED,
};
const ACCUSING: usize = 2;

static FITTED: LazyLock<[Arc<Tuning>; 3]> = LazyLock::new(|| {
    let texts = [
        include_str!("../../master/fitted/clue-2.txt"),
        include_str!("../../master/fitted/clue-3.txt"),
        include_str!("../../master/fitted/clue-4.txt"),
    ];
    Tuning::built_in(&MODEL, texts)
});

pub struct Master(shared::Master);

impl Default for Master {
    fn default() -> Self {
        Self::new(Mind::new(&MODEL))
    }
}

impl Master {
    pub fn new(mind: Mind) -> Self {
        Self(shared::Master::new(mind))
    }

    fn wrong_accusations(&self, view: &View) -> Vec<Vec<usize>> {
        view.accusations().iter().map(|wrong| self.0.cards(wrong.accusation)).collect()
    }
}

impl Bot for Master {
    fn game_start(&mut self, view: &View) {
        self.0.game_start(view);
    }

    fn suggest(&mut self, view: &View) -> Suggestion {
        self.0.decide(view, |mind, belief| {
            let own = mind.knowledge.rounds_of(mind.knowledge.seat).map(|round| &round.cards[..]);
            naming::choose(mind, belief, &own.collect::<Vec<_>>(), view.rng())
        })
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        let notebook = view.notebook();
        if notebook.solution().is_some() || notebook.contradiction().is_some() {
            return notebook.solution();
        }
        let wrong = self.wrong_accusations(view);
        let (mind, belief) = self.0.think(view);
        let (cards, chance) = gamble::likeliest(&mind.knowledge, &belief, &wrong);
        gamble::is_worth_it(mind, &belief, chance, view.rng()).then(|| self.0.accusation(&cards))
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        let wrong = self.wrong_accusations(view);
        self.0.decide(view, |mind, belief| gamble::likeliest(&mind.knowledge, belief, &wrong).0)
    }

    fn show(&mut self, view: &View, request: &CheckSuggestion) -> Name {
        self.0.show(view, &as_in_deduction(request))
    }
}
