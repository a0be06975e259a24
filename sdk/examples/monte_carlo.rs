//! Tries a few accusations in sampled games, and makes the one that scores best.

use dealer_sdk::deduction::{self, Accusation, Action, Bot, State, View};

struct MonteCarlo;

impl Bot for MonteCarlo {
    fn accuse(&mut self, view: &View) -> Accusation {
        let states: Vec<State> = (0..40).map(|_| view.sample_state().unwrap()).collect();
        let candidates = states[..8].iter().map(|state| {
            let cards = state.solution();
            let accusation = Accusation::new(cards[0], cards[1], cards[2]);
            let total: f64 = states.iter().map(|state| try_out(view, state, accusation)).sum();
            (accusation, total)
        });
        candidates.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap().0
    }
}

/// Your score after `accusation` and a few random moves.
fn try_out(view: &View, state: &State, accusation: Accusation) -> f64 {
    let mut state = state.copy();
    state.play(&Action::Name(accusation)).unwrap();
    for _ in 0..4 {
        if !state.is_over() {
            state.play(&view.rng().pick(&state.legal())).unwrap();
        }
    }
    state.scores()[view.seat()]
}

fn main() {
    deduction::run(MonteCarlo);
}
