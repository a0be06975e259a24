//! A game with every card known, for a search to play on.

use std::{fmt::Debug, ops::ControlFlow};

use crate::{
    Error,
    rules::{MoveVisitor, TurnOrder},
};

/// The most moves that [`State::legal`] lists.
const MAX_LISTED: usize = 100_000;

/// What [`State`] needs of a game. A move's numbers are those of [`crate::rules`].
#[doc(hidden)]
pub trait Position: Clone {
    type Move: Debug;
    type Card;

    fn seat(&self) -> Option<usize>;
    fn turn_order(&self) -> &TurnOrder;
    /// The cards of a seat. The number of seats stands for the solution.
    fn hand(&self, place: usize) -> Vec<Self::Card>;
    fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()>;
    fn decode(&self, numbers: &[u32]) -> Self::Move;
    fn encode(&self, chosen: &Self::Move) -> Option<Vec<u32>>;
    /// Plays on until a seat has a choice to make. An illegal move gives `None`, and changes nothing.
    fn play(&mut self, numbers: &[u32]) -> Option<()>;
}

/// A game in which every hidden card has been given a place, and in which you move for every seat.
/// Get one from `view.sample_state()`. It follows the very rules by which the dealer plays.
///
/// ```
/// use dealer_sdk::deduction::{Action, View};
///
/// /// Your score in one random game that starts with `first`.
/// fn try_out(view: &View, first: &Action) -> Option<f64> {
///     let mut state = view.sample_state()?;
///     state.play(first).ok()?;
///     while !state.is_over() {
///         state.play(&view.rng().pick(&state.legal())).ok()?;
///     }
///     Some(state.scores()[view.seat()])
/// }
/// ```
#[derive(Clone, Debug)]
pub struct State<Game>(pub(crate) Game);

impl<Game: Position> State<Game> {
    /// The seat that must move, or `None` once the game is over.
    pub fn seat(&self) -> Option<usize> {
        self.0.seat()
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.seat().is_none()
    }

    /// The moves of that seat, up to 100,000 of them. Of the questions of Generalized Clue, only
    /// those about one card are listed. [`play`](Self::play) also takes the legal moves that are
    /// not listed.
    pub fn legal(&self) -> Vec<Game::Move> {
        let mut moves = Vec::new();
        self.for_each_listed(|numbers| moves.push(self.0.decode(numbers)));
        moves
    }

    /// Makes a move for that seat. A seat that is then asked to show a card, and has no choice,
    /// answers by itself. An illegal move is an error, and changes nothing.
    pub fn play(&mut self, chosen: &Game::Move) -> Result<(), Error> {
        let seat = self.seat().ok_or_else(|| Error("the game is over".to_owned()))?;
        let played = self.0.encode(chosen).and_then(|numbers| self.0.play(&numbers));
        played.ok_or_else(|| Error(format!("{chosen:?} is not a legal move for seat {seat} now")))
    }

    /// A state that plays on independently, with the same cards and the same future draws.
    #[must_use]
    pub fn copy(&self) -> Self {
        self.clone()
    }

    /// Each seat's score from 0 to 1, which is the share of its opponents that rank below it, with
    /// a tie counting half. Before the end, the seats that still play count as having guessed wrong.
    pub fn scores(&self) -> Vec<f64> {
        self.0.turn_order().scores()
    }

    /// The cards that each seat holds in this state, in deck order.
    pub fn hands(&self) -> Vec<Vec<Game::Card>> {
        (0..self.0.turn_order().seats()).map(|seat| self.0.hand(seat)).collect()
    }

    /// The solution of this state, in deck order.
    pub fn solution(&self) -> Vec<Game::Card> {
        self.0.hand(self.0.turn_order().seats())
    }

    /// Calls `visit` with the numbers of each move that [`Self::legal`] lists.
    #[doc(hidden)]
    pub fn for_each_listed(&self, mut visit: impl FnMut(&[u32])) {
        let mut room = MAX_LISTED;
        if !self.is_over() {
            let _ = self.0.visit_moves(&mut |numbers| {
                visit(numbers);
                room -= 1;
                if room == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
    }

    #[doc(hidden)]
    pub fn position(&self) -> &Game {
        &self.0
    }
}

/// The place of `name` among `names`.
pub(crate) fn number_of(names: &[crate::Name], name: &crate::Name) -> Option<u32> {
    names.iter().position(|other| other == name).map(|place| place as u32)
}
