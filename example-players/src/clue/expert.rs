//! The expert: suggests what the expert of Deduction would accuse, and accuses once its reading of
//! the table leaves little doubt.

use dealer_sdk::{
    Name,
    clue::{Accusation, Bot, CheckSuggestion, Suggestion, View},
    deduction::Bot as _,
};

use super::{Random, as_in_deduction};
use crate::deduction::{self, belief::Belief, choice, numbered_view::NumberedView};

/// It accuses without proof if this share of the deals that it believes in agree.
const SURE_ENOUGH: f64 = 0.85;
/// Its reading is not trusted for a solution that has less than this chance by the facts alone.
const PLAUSIBLE: f64 = 0.15;

pub struct Expert;

/// The suggestion that the expert would make. It is random if the facts contradict each other.
///
/// # Panics
///
/// If a category of the deck is empty.
pub fn best_suggestion(view: &View) -> Suggestion {
    decide(view, |numbered, belief| {
        let own = numbered.rounds.iter().filter(|round| round.accuser == numbered.seat);
        choice::most_promising(numbered, belief, &own.map(|round| round.cards).collect::<Vec<_>>())
    })
}

/// The accusation that the expert would make now, unless it would pass.
pub fn best_accusation(view: &View) -> Option<Accusation> {
    let is_alone = (0..view.players()).all(|seat| seat == view.seat() || !view.is_playing(seat));
    view.notebook().solution().or_else(|| {
        view.notebook().likeliest().filter(|&(_, chance)| chance >= PLAUSIBLE && !is_alone)?;
        let (numbered, belief) = believe(view)?;
        let best = belief.likeliest();
        let agreeing = belief.worlds.iter().filter(|world| world.solution == best).count();
        let is_sure = agreeing as f64 >= SURE_ENOUGH * belief.worlds.len() as f64;
        is_sure.then(|| best.map(|card| numbered.names[card]).into())
    })
}

fn decide(view: &View, choose: fn(&NumberedView, &Belief) -> [usize; 3]) -> Accusation {
    let reasoned = || {
        let (numbered, belief) = believe(view)?;
        Some(choose(&numbered, &belief).map(|card| numbered.names[card]).into())
    };
    (view.notebook().solution().or_else(reasoned))
        .or_else(|| Some(view.notebook().likeliest()?.0))
        .unwrap_or_else(|| Random.suggest(view))
}

/// `None` if no deal is found that fits the facts.
fn believe(view: &View) -> Option<(NumberedView, Belief)> {
    let numbered = view.notebook().contradiction().is_none().then(|| NumberedView::new(view))?;
    let mut belief = Belief::new(view, &numbered)?;
    // The random walk behind the belief ignores wrong accusations, so drop the deals that they rule
    // out.
    belief.worlds.retain(|world| {
        let solution = world.solution.map(|card| numbered.names[card]);
        view.accusations().iter().all(|wrong| wrong.accusation.cards() != solution)
    });
    (!belief.worlds.is_empty()).then_some((numbered, belief))
}

impl Bot for Expert {
    fn suggest(&mut self, view: &View) -> Suggestion {
        best_suggestion(view)
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        best_accusation(view)
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        decide(view, |_, belief| belief.likeliest())
    }

    fn show(&mut self, view: &View, request: &CheckSuggestion) -> Name {
        deduction::Expert.show(view, &as_in_deduction(request))
    }
}
