//! The opponent with which `dealer check` brings about situations that other bots seldom do.

use dealer_sdk::{
    clue::{Accusation, Bot, Suggestion, View},
    deduction::Bot as _,
};

use super::Random;
use crate::deduction::Staller;

/// Suggests its own cards where it can, so that often nobody refutes it, and soon accuses at a
/// guess. It keeps the rules of `strict`.
pub struct Hasty;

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
