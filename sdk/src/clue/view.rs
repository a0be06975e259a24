//! What one seat knows in a game of Clue.

use std::ops::Deref;

use dealer_protocol::clue::{Accused, GameStart, Message, Suggested, Suggestion};

use crate::deduction::{self, Request, Round};

/// All that one seat has been told in this game.
///
/// It dereferences to a [`deduction::View`], which has the hand, the deck, the notebook and the
/// rest, so code that was written for that game can use it. There a suggestion is a round whose
/// `correct` is false and means nothing.
#[derive(Clone, Debug)]
pub struct View {
    cards: deduction::View,
    history: Vec<Suggested>,
}

impl View {
    /// The view at the start of a game.
    pub fn new(start: GameStart) -> Self {
        let cards = deduction::View::of_suggestions(start.into());
        Self { cards, history: Vec::with_capacity(16) }
    }

    /// Takes in the next message. The SDK does this for a bot.
    pub fn observe(&mut self, message: &Message) {
        match message {
            Message::MakeSuggestion(turn) => {
                self.cards.open(Request::Name, turn.round, turn.time_left_ms)
            }
            Message::MayAccuse(turn) => {
                self.cards.open(Request::Decide, turn.round, turn.time_left_ms)
            }
            Message::ForcedGuess(turn) => {
                self.cards.open(Request::ForcedGuess, turn.round, turn.time_left_ms)
            }
            Message::CheckSuggestion(check) => {
                let request = Request::Show { asker: check.suggester, named: check.suggestion };
                self.cards.open(request, check.round, check.time_left_ms);
            }
            Message::Suggested(suggested) => {
                let Suggested { round, suggester, suggestion, refuter, card, .. } = *suggested;
                let (accuser, accusation, correct) = (suggester, suggestion, false);
                let round = Round { round, accuser, accusation, refuter, card, correct };
                self.cards.record(round, false);
                self.history.push(*suggested);
            }
            Message::Accused(accused) => self.cards.record_verdict(*accused),
            Message::PlayerExit(exit) => self.cards.record_forfeit(exit.seat),
            Message::GameEnd(_) => self.cards.close(),
            _ => {}
        }
    }

    /// Every suggestion so far, oldest first.
    pub fn history(&self) -> &[Suggested] {
        &self.history
    }

    /// Every accusation so far, oldest first. While the game goes on, all were wrong.
    pub fn accusations(&self) -> &[Accused] {
        self.cards.verdicts()
    }

    /// Whether you have made this suggestion before. The rule `strict` forbids making it again.
    pub fn has_suggested(&self, suggestion: Suggestion) -> bool {
        self.history.iter().any(|it| it.suggester == self.seat() && it.suggestion == suggestion)
    }

    /// The latest suggestion, if it is yours, nobody refuted it and you hold none of its cards. It
    /// is then the solution, and the rule `strict` forbids passing.
    pub fn unrefuted(&self) -> Option<Suggestion> {
        let last = self.history.last()?;
        let is_bluff = last.suggestion.cards().iter().any(|card| self.hand().contains(card));
        (last.suggester == self.seat() && last.refuter.is_none() && !is_bluff)
            .then_some(last.suggestion)
    }
}

impl Deref for View {
    type Target = deduction::View;

    fn deref(&self) -> &deduction::View {
        &self.cards
    }
}
