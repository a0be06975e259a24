//! What one seat knows in a game of Deduction.

use std::cell::OnceCell;

use dealer_protocol::{
    clue::Accused,
    deduction::{Deck, GameStart, Message},
};

use super::{Notebook, Round, notebook};
use crate::{Name, Rng, view::Notes};

/// All that one seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: GameStart,
    round: u32,
    time_left_ms: Option<u32>,
    notes: Notes,
    history: Vec<Round>,
    unseen: [Vec<Name>; 3],
    /// The seats that take no more turns.
    retired: Vec<usize>,
    /// False in Clue, where the history holds suggestions.
    has_judged_rounds: bool,
    /// The accusations of Clue.
    verdicts: Vec<Accused>,
    rng: Rng,
    /// Built on first use, so that bots that never use the notebook do not pay for it.
    notebook: OnceCell<Box<Notebook>>,
}

impl View {
    /// The view at the start of a game.
    pub fn new(start: GameStart) -> Self {
        let unseen = start.deck.categories().map(|cards| {
            let mut cards = cards.to_vec();
            cards.retain(|card| !start.hand.contains(card));
            cards
        });
        let rng = Rng::new(start.seed.into());
        Self {
            start,
            round: 0,
            time_left_ms: None,
            notes: Notes::default(),
            history: Vec::with_capacity(16),
            unseen,
            retired: vec![],
            has_judged_rounds: true,
            verdicts: vec![],
            rng,
            notebook: OnceCell::new(),
        }
    }

    /// The view behind that of Clue.
    pub(crate) fn of_suggestions(start: GameStart) -> Self {
        Self { has_judged_rounds: false, ..Self::new(start) }
    }

    /// Takes in the next message. The SDK does this for a bot.
    pub fn observe(&mut self, message: &Message) {
        self.take_in(message, true);
    }

    /// Like [`observe`](Self::observe), but for an accusation that may or may not have been right,
    /// as in a game at a real table. The notebook ignores the message's `correct`.
    pub fn observe_unjudged(&mut self, message: &Message) {
        // Build the notebook now: the history does not record which rounds were unjudged, so it
        // could not be built correctly later.
        self.notebook();
        self.take_in(message, false);
    }

    fn take_in(&mut self, message: &Message, is_judged: bool) {
        match message {
            Message::MakeAccusation(turn) | Message::ForcedGuess(turn) => {
                self.reach(turn.round, turn.time_left_ms)
            }
            Message::CheckAccusation(request) => self.reach(request.round, request.time_left_ms),
            Message::Refuted(own) => self.record(
                Round {
                    round: own.round,
                    accuser: self.seat(),
                    accusation: own.accusation,
                    refuter: own.refuter,
                    card: own.card,
                    correct: own.correct,
                },
                is_judged,
            ),
            Message::OtherAccusation(other) => self.record(
                Round {
                    round: other.round,
                    accuser: other.accuser,
                    accusation: other.accusation,
                    refuter: other.refuter,
                    card: other.card,
                    correct: other.correct,
                },
                is_judged,
            ),
            Message::PlayerExit(exit) => self.retire(exit.seat),
            _ => {}
        }
    }

    pub(crate) fn reach(&mut self, round: u32, time_left_ms: Option<u32>) {
        (self.round, self.time_left_ms) = (round, time_left_ms);
    }

    pub(crate) fn retire(&mut self, seat: usize) {
        self.retired.push(seat);
    }

    pub(crate) fn record_verdict(&mut self, verdict: Accused) {
        self.round = verdict.round;
        self.retire(verdict.accuser);
        if let Some(notebook) = self.notebook.get_mut() {
            notebook::note_verdict(notebook, &self.start.deck, &verdict);
        }
        self.verdicts.push(verdict);
    }

    pub(crate) fn verdicts(&self) -> &[Accused] {
        &self.verdicts
    }

    pub(crate) fn record(&mut self, round: Round, is_judged: bool) {
        if let Some(shown) = round.card.filter(|card| !self.start.hand.contains(card)) {
            for cards in &mut self.unseen {
                cards.retain(|card| *card != shown);
            }
        }
        self.round = round.round;
        if let Some(notebook) = self.notebook.get_mut() {
            notebook::note(notebook, &self.start.deck, &round, is_judged.then_some(round.correct));
        }
        self.history.push(round);
    }

    /// All that follows from what you have been told so far.
    pub fn notebook(&self) -> &Notebook {
        self.notebook.get_or_init(|| {
            let mut notebook = Box::new(notebook::open(&self.start));
            for round in &self.history {
                let correct = self.has_judged_rounds.then_some(round.correct);
                notebook::note(&mut notebook, &self.start.deck, round, correct);
            }
            for verdict in &self.verdicts {
                notebook::note_verdict(&mut notebook, &self.start.deck, verdict);
            }
            notebook
        })
    }

    /// The people, weapons and locations that you neither hold nor have been shown.
    /// Each list includes the solution's card, so none is empty.
    pub fn unseen(&self) -> [&[Name]; 3] {
        self.unseen.each_ref().map(Vec::as_slice)
    }

    /// Every card in play.
    pub fn deck(&self) -> &Deck {
        &self.start.deck
    }

    /// Your cards.
    pub fn hand(&self) -> &[Name] {
        &self.start.hand
    }

    /// How many cards each seat holds.
    pub fn hand_sizes(&self) -> &[usize] {
        &self.start.hand_sizes
    }

    /// Every accusation so far, oldest first.
    pub fn history(&self) -> &[Round] {
        &self.history
    }

    /// Whether `seat` still takes turns. A seat that does not still refutes.
    pub fn is_playing(&self, seat: usize) -> bool {
        seat < self.players() && !self.retired.contains(&seat)
    }

    common_view_methods!();
}
