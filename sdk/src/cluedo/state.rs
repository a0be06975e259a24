//! Sampled games of Generalized Clue.

use std::ops::ControlFlow;

use dealer_protocol::{
    ExitReason,
    cluedo::{Card, Move},
};

use super::View;
use crate::{
    Rng,
    rules::{
        MoveVisitor, TurnOrder,
        cluedo::{Game, Phase},
    },
    state::Position,
};

/// A [sampled game](crate::State) of Generalized Clue.
pub type State = crate::State<Sampled>;

/// A move in a [`State`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Ask or guess. A forced guess is a [`Move::Guess`] too.
    Move(Move),
    /// Show this card.
    Show(Card),
    /// Have no card to show.
    Pass,
}

impl Action {
    /// The question or guess, as `make_move` returns it.
    pub fn into_move(self) -> Option<Move> {
        if let Self::Move(chosen) = self { Some(chosen) } else { None }
    }

    /// The cards of a guess, as `forced_guess` returns them.
    pub fn into_guess(self) -> Option<Vec<Card>> {
        if let Self::Move(Move::Guess { guess, .. }) = self { Some(guess) } else { None }
    }

    /// The card that the move shows, if it shows one.
    pub fn shown(&self) -> Option<Card> {
        if let Self::Show(card) = self { Some(*card) } else { None }
    }
}

/// What a seat is being asked for.
#[derive(Clone, Debug)]
pub(super) enum Request {
    Move,
    Show { asker: usize, cards: Vec<Card> },
    ForcedGuess,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Sampled(Game);

pub(super) fn sample(view: &View, request: &Request, rng: &Rng) -> Option<State> {
    // There is a sample only if the seats and cards that the notebook was told of all exist.
    let owners = view.notebook().sample_owners(rng)?;
    let (seat, mut order) = (view.seat(), TurnOrder::new(view.players(), view.max_rounds()));
    for exit in view.exits() {
        order.resume(exit.round, exit.seat);
        match exit.reason {
            // Nobody is told whether a guess was right, so both outcomes fit.
            ExitReason::Guessed => order.guessed(exit.seat, rng.below(2) == 0),
            _ => order.forfeit(exit.seat),
        }
    }
    let mover = if let Request::Show { asker, .. } = request { *asker } else { seat };
    if !order.is_playing(mover) {
        return None;
    }
    order.resume(view.round(), mover);
    let mut game = Game::new(owners, order);
    match request {
        Request::Move => game.phase = Phase::Moving { seat },
        Request::ForcedGuess => game.phase = Phase::Forced { seat },
        Request::Show { asker, cards } => game.ask(*asker, seat as u32, cards).ok()?,
    }
    Some(crate::State(Sampled(game)))
}

impl Position for Sampled {
    type Move = Action;
    type Card = Card;

    fn seat(&self) -> Option<usize> {
        self.0.seat()
    }

    fn turn_order(&self) -> &TurnOrder {
        &self.0.turn_order
    }

    fn hand(&self, place: usize) -> Vec<Card> {
        self.0.hand(place)
    }

    /// The questions come first, so that they are listed even where the guesses are too many.
    fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()> {
        self.0.visit_questions(1, visit)?;
        self.0.visit_guesses_and_reveals(visit)
    }

    fn decode(&self, numbers: &[u32]) -> Action {
        match numbers {
            [] => Action::Pass,
            [card] => Action::Show(*card),
            [head, cards @ ..] if *head as usize == self.0.turn_order.seats() => {
                Action::Move(Move::guess(cards.to_vec()))
            }
            [asked, cards @ ..] => Action::Move(Move::ask(*asked as usize, cards.to_vec())),
        }
    }

    fn encode(&self, action: &Action) -> Option<Vec<u32>> {
        let is_answering = matches!(self.0.phase, Phase::Answering { .. });
        let (head, cards) = match (action, is_answering) {
            (Action::Show(card), true) => return Some(vec![*card]),
            (Action::Pass, true) => return Some(Vec::new()),
            (Action::Move(Move::Ask { ask, cards, .. }), false) => {
                (self.0.opponent(self.seat()?, i64::try_from(*ask).ok()?).ok()?, cards)
            }
            (Action::Move(Move::Guess { guess, .. }), false) => (self.0.turn_order.seats(), guess),
            _ => return None,
        };
        Some([&[head as u32], &cards[..]].concat())
    }

    fn play(&mut self, numbers: &[u32]) -> Option<()> {
        let game = &mut self.0;
        game.play(numbers).ok()?;
        if matches!(game.phase, Phase::Answering { .. }) && game.options.len() < 2 {
            let only = game.options.first().copied();
            game.play(only.as_slice()).ok()?;
        }
        game.advance();
        Some(())
    }
}
