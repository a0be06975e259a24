//! The master in Deduction. Only this file knows the game's messages; the others work on a
//! [`Knowledge`], and suit any game in which a seat names one card of each of three categories.

pub(crate) mod cues;
pub(crate) mod naming;
pub(crate) mod showing;

use std::sync::{Arc, LazyLock};

use dealer_sdk::{
    Name,
    deduction::{Accusation, Bot, CheckAccusation, View},
};

use super::Random;
use crate::master::{Belief, Knowledge, Mind, Model, Part, Round, Tuning};

pub static MODEL: Model = Model {
    habits: ["random", "naive", "logic", "watcher", "bluffer", "decoy", "expert", "master"],
    states: cues::STATES,
    cues: cues::cues,
    decisions: &[&naming::FEATURES, &showing::FEATURES],
    fitted: || &FITTED,
};
const NAMING: usize = 0;
const SHOWING: usize = 1;

static FITTED: LazyLock<[Arc<Tuning>; 3]> = LazyLock::new(|| {
    let texts = [
        include_str!("../../master/fitted/deduction-2.txt"),
        include_str!("../../master/fitted/deduction-3.txt"),
        include_str!("../../master/fitted/deduction-4.txt"),
    ];
    Tuning::built_in(&MODEL, texts)
});

pub struct Master {
    mind: Mind,
    names: Vec<Name>,
}

impl Default for Master {
    fn default() -> Self {
        Self::new(Mind::new(&MODEL))
    }
}

impl Master {
    pub fn new(mind: Mind) -> Self {
        Self { mind, names: Vec::new() }
    }

    /// Makes `choose` pick the cards, unless the notebook leaves nothing to choose.
    pub(crate) fn decide(
        &mut self,
        view: &View,
        choose: impl Fn(&Mind, &Belief) -> Vec<usize>,
    ) -> Accusation {
        let notebook = view.notebook();
        if notebook.contradiction().is_some() {
            return Random.accuse(view);
        }
        if let Some(solution) = notebook.solution() {
            return solution;
        }
        let (mind, belief) = self.think(view);
        let cards = choose(mind, &belief);
        self.accusation(&cards)
    }

    /// The view's facts must not contradict each other.
    pub(crate) fn think(&mut self, view: &View) -> (&Mind, Belief) {
        let Self { mind, names } = self;
        catch_up(&mut mind.knowledge, names, view);
        mind.knowledge.set_possible(|holder| {
            // Candidates are in deck order, so one pass numbers them all.
            let (mut cards, names) = (0..names.len(), &*names);
            let number = move |name| cards.find(|&card| names[card] == name);
            view.notebook().candidates(holder).into_iter().filter_map(number)
        });
        let belief = mind.belief();
        (mind, belief)
    }

    pub(crate) fn accusation(&self, cards: &[usize]) -> Accusation {
        [0, 1, 2].map(|kind| self.names[cards[kind]]).into()
    }

    pub(crate) fn cards(&self, accusation: Accusation) -> Vec<usize> {
        numbers(&self.names, &accusation.cards())
    }
}

impl Bot for Master {
    fn game_start(&mut self, view: &View) {
        self.names = view.deck().cards().collect();
        self.mind.start(knowledge(view));
    }

    fn accuse(&mut self, view: &View) -> Accusation {
        self.decide(view, |mind, belief| naming::choose(mind, belief, &[], view.rng()))
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        self.decide(view, |mind, belief| belief.likeliest(&mind.knowledge))
    }

    fn show(&mut self, view: &View, request: &CheckAccusation) -> Name {
        catch_up(&mut self.mind.knowledge, &self.names, view);
        let options = numbers(&self.names, &request.options);
        let features = |card| showing::features(&self.mind.knowledge, request.accuser, card);
        request.options[self.mind.show(SHOWING, request.accuser, &options, features, view.rng())]
    }
}

/// Converts the view to numbered cards, without the notebook's proofs.
pub fn knowledge(view: &View) -> Knowledge {
    let names: Vec<_> = view.deck().cards().collect();
    let mut end = 0;
    let parts = view.deck().categories().map(|cards| {
        end += cards.len();
        Part { cards: end - cards.len()..end, hidden: 1 }
    });
    let hand = numbers(&names, view.hand());
    let mut knowledge = Knowledge::new(view.seat(), view.hand_sizes().to_vec(), hand, parts.into());
    catch_up(&mut knowledge, &names, view);
    knowledge
}

fn catch_up(knowledge: &mut Knowledge, names: &[Name], view: &View) {
    for round in view.history().iter().skip(knowledge.rounds.len()) {
        knowledge.rounds.push(Round {
            asker: round.accuser,
            asked: None,
            cards: numbers(names, &round.accusation.cards()),
            refuter: round.refuter,
            shown: round.card.and_then(|card| names.iter().position(|&name| name == card)),
            is_bluff: round.refuter.is_none() && !round.correct,
        });
    }
    knowledge
        .playing
        .iter_mut()
        .enumerate()
        .for_each(|(seat, plays)| *plays = view.is_playing(seat));
}

fn numbers(names: &[Name], cards: &[Name]) -> Vec<usize> {
    cards.iter().map(|card| names.iter().position(|name| name == card).unwrap_or(0)).collect()
}
