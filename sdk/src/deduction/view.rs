//! What one seat knows in a game of Deduction.

use std::cell::OnceCell;

use dealer_protocol::{
    clue::Accused,
    deduction::{Deck, GameStart, Message},
};

use super::{Notebook, Request, Round, State, notebook, state};
use crate::{Name, Rng, rules::cards::Naming, view::Notes};

/// All that one seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: GameStart,
    round: u32,
    time_left_ms: Option<u32>,
    notes: Notes,
    history: Vec<Round>,
    unseen: [Vec<Name>; 3],
    forfeits: Vec<usize>,
    /// The request that is open.
    request: Option<Request>,
    /// False in Clue, where the history holds suggestions.
    has_judged_rounds: bool,
    /// The accusations of Clue.
    verdicts: Vec<Accused>,
    rng: Rng,
    /// Built on first use, so that bots that never use the notebook do not pay for it.
    notebook: OnceCell<Box<Notebook>>,
    /// The notebook with what an open request to show a card adds, kept for the next sample.
    notebook_when_asked: OnceCell<Box<Notebook>>,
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
            forfeits: vec![],
            request: None,
            has_judged_rounds: true,
            verdicts: vec![],
            rng,
            notebook: OnceCell::new(),
            notebook_when_asked: OnceCell::new(),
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
            Message::MakeAccusation(turn) => {
                self.open(Request::Name, turn.round, turn.time_left_ms)
            }
            Message::ForcedGuess(turn) => {
                self.open(Request::ForcedGuess, turn.round, turn.time_left_ms)
            }
            Message::CheckAccusation(check) => {
                let request = Request::Show { asker: check.accuser, named: check.accusation };
                self.open(request, check.round, check.time_left_ms);
            }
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
            Message::PlayerExit(exit) => self.record_forfeit(exit.seat),
            Message::GameEnd(_) => self.close(),
            _ => {}
        }
    }

    pub(crate) fn open(&mut self, request: Request, round: u32, time_left_ms: Option<u32>) {
        (self.request, self.round, self.time_left_ms) = (Some(request), round, time_left_ms);
        self.notebook_when_asked.take();
    }

    pub(crate) fn close(&mut self) {
        self.request = None;
    }

    pub(crate) fn record_forfeit(&mut self, seat: usize) {
        self.close();
        self.forfeits.push(seat);
    }

    pub(super) fn forfeits(&self) -> &[usize] {
        &self.forfeits
    }

    pub(crate) fn record_verdict(&mut self, verdict: Accused) {
        self.round = verdict.round;
        self.close();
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
        self.close();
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
        seat < self.players()
            && !self.forfeits.contains(&seat)
            && self.verdicts.iter().all(|verdict| verdict.accuser != seat)
    }

    fn sample(&self, rng: &Rng) -> Option<State> {
        let request = self.request?;
        let notebook = match request {
            Request::Show { asker, named } => (self.notebook_when_asked)
                .get_or_init(|| Box::new(state::notebook_when_asked(self, asker, named))),
            _ => self.notebook(),
        };
        let naming = if self.has_judged_rounds { Naming::Accuses } else { Naming::Suggests };
        state::sample(self, notebook, naming, request, rng)
    }

    sample_state_methods!();
    common_view_methods!();
}
