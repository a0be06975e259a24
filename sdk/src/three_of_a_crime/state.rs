//! Sampled games of Three of a Crime.

use std::{ops::ControlFlow, sync::Arc};

use dealer_protocol::three_of_a_crime::Clue;

use super::View;
use crate::{
    Name, Rng,
    notebook::MAX_SEATS,
    rules::{
        MoveVisitor, TurnOrder,
        crime::{Deck, Game, names_on},
    },
    state::{Position, number_of},
};

/// A [sampled game](crate::State) of Three of a Crime. A move is the suspects guessed.
pub type State = crate::State<Sampled>;

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Sampled {
    suspects: Arc<[Name]>,
    game: Game,
    /// The cards drawn so far, oldest first.
    drawn: Vec<u32>,
    /// Decides the next draw.
    seed: u64,
}

impl State {
    /// The cards drawn so far, oldest first, including those drawn since the state was sampled.
    pub fn clues(&self) -> Vec<Clue> {
        let Sampled { suspects, game, drawn, .. } = &self.0;
        drawn.iter().map(|&card| game.clue(card, suspects)).collect()
    }
}

pub(super) fn sample(view: &View, rng: &Rng) -> Option<State> {
    let (seat, seats, suspects) = (view.seat(), view.players(), view.suspects());
    if seat >= seats || seats > MAX_SEATS || view.clues().len() != view.round() as usize {
        return None;
    }
    // There is a sample only if the suspects are few enough to have a bit each.
    let solution = view.notebook().sample(rng)?;
    let card = |names: &[Name]| {
        names.iter().try_fold(0u32, |card, name| Some(card | 1 << number_of(suspects, name)?))
    };
    let deck = Deck { suspects: suspects.len(), match_length: view.match_length() };
    let mut game = Game::new(deck, card(&solution)?, seats, view.max_rounds());
    let drawn: Vec<u32> =
        view.clues().iter().map(|it| card(&it.suspects)).collect::<Option<_>>()?;
    game.taken.extend(&drawn);
    game.turn_order.forfeit_all(view.forfeits())?;
    game.turn_order.resume(view.round(), seat);
    game.guesser = Some(seat);
    Some(crate::State(Sampled { suspects: suspects.into(), game, drawn, seed: rng.bits() }))
}

impl Position for Sampled {
    type Move = Vec<Name>;
    type Card = Name;

    fn seat(&self) -> Option<usize> {
        self.game.guesser
    }

    fn turn_order(&self) -> &TurnOrder {
        &self.game.turn_order
    }

    fn hand(&self, place: usize) -> Vec<Name> {
        let is_solution = place == self.game.turn_order.seats();
        names_on(if is_solution { self.game.solution } else { 0 }, &self.suspects)
    }

    fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()> {
        self.game.visit_moves(visit)
    }

    fn decode(&self, numbers: &[u32]) -> Vec<Name> {
        numbers.iter().map(|&suspect| self.suspects[suspect as usize]).collect()
    }

    fn encode(&self, guess: &Vec<Name>) -> Option<Vec<u32>> {
        guess.iter().map(|name| number_of(&self.suspects, name)).collect()
    }

    fn play(&mut self, numbers: &[u32]) -> Option<()> {
        self.game.play(numbers).ok()?;
        let pile = Rng::new(self.seed);
        self.drawn.extend(self.game.advance(|bound| pile.below(bound)));
        self.seed = pile.bits();
        Some(())
    }
}
