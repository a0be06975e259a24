//! The expert: weighs deals by how well they explain the other seats' accusations, then makes the
//! accusation that best combines a chance to win now with what it would learn.

use dealer_sdk::{
    Name,
    deduction::{Accusation, Bot, CheckAccusation, View},
};

use super::{Random, belief::Belief, choice, numbered_view::NumberedView};

pub struct Expert;

/// The accusation that the expert would make. It is random if the facts contradict each other.
///
/// # Panics
///
/// If a category of the deck is empty.
pub fn best_move(view: &View) -> Accusation {
    decide(view, |numbered, belief| choice::most_promising(numbered, belief, &[]))
}

fn decide(view: &View, choose: fn(&NumberedView, &Belief) -> [usize; 3]) -> Accusation {
    let notebook = view.notebook();
    if notebook.contradiction().is_some() {
        return Random.accuse(view);
    }
    let reasoned = || {
        let numbered = NumberedView::new(view);
        let belief = Belief::new(view, &numbered)?;
        Some(choose(&numbered, &belief).map(|card| numbered.names[card]).into())
    };
    (notebook.solution().or_else(reasoned))
        .or_else(|| Some(notebook.likeliest()?.0))
        .unwrap_or_else(|| Random.accuse(view))
}

impl Bot for Expert {
    fn accuse(&mut self, view: &View) -> Accusation {
        best_move(view)
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        decide(view, |_, belief| belief.likeliest())
    }

    /// Prefers a card that the accuser has already seen, which tells it nothing. Otherwise shows a
    /// card from the category in which the accuser has most left to rule out, which tells it least.
    fn show(&mut self, view: &View, request: &CheckAccusation) -> Name {
        let seen: Vec<_> = (view.history().iter())
            .filter(|round| round.accuser == request.accuser)
            .filter_map(|round| round.card)
            .collect();
        let harmlessness = |card: &Name| {
            let category = view.deck().categories().into_iter().find(|cards| cards.contains(card));
            let left = category.unwrap_or_default().iter().filter(|card| !seen.contains(card));
            let showings = view.history().iter().filter(|round| round.card == Some(*card));
            (seen.contains(card), left.count(), showings.count())
        };
        request.options.iter().copied().max_by_key(harmlessness).unwrap_or(request.options[0])
    }
}
