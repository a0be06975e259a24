//! What one seat knows in a game of Generalized Clue.

use std::cell::OnceCell;

use dealer_protocol::{
    PlayerExit,
    cluedo::{Card, GameStart, Message},
};

use super::{
    Notebook, Round, State, notebook,
    state::{self, Request},
};
use crate::{Rng, view::Notes};

/// All that one seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: GameStart,
    round: u32,
    time_left_ms: Option<u32>,
    notes: Notes,
    history: Vec<Round>,
    exits: Vec<PlayerExit>,
    opponents: Vec<usize>,
    unseen: Vec<Card>,
    /// The request that is open.
    request: Option<Request>,
    rng: Rng,
    /// Built on first use, so that bots that never use the notebook do not pay for it.
    notebook: OnceCell<Box<Notebook>>,
}

impl View {
    /// The view at the start of a game.
    pub fn new(start: GameStart) -> Self {
        Self {
            round: 0,
            time_left_ms: None,
            notes: Notes::default(),
            history: Vec::new(),
            exits: Vec::new(),
            request: None,
            opponents: notebook::seats(&start).filter(|&seat| seat != start.seat).collect(),
            unseen: notebook::deck(&start).filter(|card| !start.hand.contains(card)).collect(),
            rng: Rng::new(start.seed.into()),
            notebook: OnceCell::new(),
            start,
        }
    }

    fn open(&mut self, request: Request, round: u32, time_left_ms: Option<u32>) {
        (self.request, self.round, self.time_left_ms) = (Some(request), round, time_left_ms);
    }

    /// Takes in the next message. The SDK does this for a bot.
    pub fn observe(&mut self, message: &Message) {
        match message {
            Message::MakeMove(turn) => self.open(Request::Move, turn.round, turn.time_left_ms),
            Message::ForcedGuess(turn) => {
                self.open(Request::ForcedGuess, turn.round, turn.time_left_ms)
            }
            Message::Question(question) => {
                let request =
                    Request::Show { asker: question.asker, cards: question.cards.clone() };
                self.open(request, question.round, question.time_left_ms);
            }
            Message::GameEnd(_) => self.request = None,
            Message::Answer(own) => self.record(Round {
                round: own.round,
                asker: self.seat(),
                asked: own.asked,
                cards: own.cards.clone(),
                shown: own.card.is_some(),
                card: own.card,
            }),
            Message::OtherQuestion(other) => self.record(Round {
                round: other.round,
                asker: other.asker,
                asked: other.asked,
                cards: other.cards.clone(),
                shown: other.shown,
                card: other.card,
            }),
            Message::PlayerExit(exit) => {
                let hand = exit.hand.as_deref().unwrap_or_default();
                self.unseen.retain(|card| !hand.contains(card));
                self.opponents.retain(|&seat| seat != exit.seat);
                (self.round, self.request) = (exit.round, None);
                self.exits.push(exit.clone());
                if let Some(notebook) = self.notebook.get_mut() {
                    notebook::note_exit(notebook, exit);
                }
            }
            _ => {}
        }
    }

    fn record(&mut self, round: Round) {
        if let Some(shown) = round.card {
            self.unseen.retain(|&card| card != shown);
        }
        (self.round, self.request) = (round.round, None);
        if let Some(notebook) = self.notebook.get_mut() {
            notebook::note(notebook, &round);
        }
        self.history.push(round);
    }

    /// All that follows from what you have been told so far.
    pub fn notebook(&self) -> &Notebook {
        self.notebook.get_or_init(|| {
            let mut notebook = Box::new(notebook::open(&self.start));
            self.history.iter().for_each(|round| notebook::note(&mut notebook, round));
            self.exits.iter().for_each(|exit| notebook::note_exit(&mut notebook, exit));
            notebook
        })
    }

    /// The cards that you do not hold, have not been shown, and have not seen in the hand of a
    /// seat that left. The hidden cards are among them.
    pub fn unseen(&self) -> &[Card] {
        &self.unseen
    }

    /// The other seats still playing.
    pub fn opponents(&self) -> &[usize] {
        &self.opponents
    }

    /// The cards are the numbers from 1 to this.
    pub fn num_cards(&self) -> u32 {
        self.start.num_cards
    }

    /// How many cards the solution has.
    pub fn hidden(&self) -> usize {
        self.start.hidden
    }

    /// How many cards each seat holds.
    pub fn cards_per_player(&self) -> usize {
        self.start.cards_per_player
    }

    /// Your cards, in rising order.
    pub fn hand(&self) -> &[Card] {
        &self.start.hand
    }

    /// Every question so far, oldest first.
    pub fn history(&self) -> &[Round] {
        &self.history
    }

    /// The seats that have left, in the order in which they did.
    pub fn exits(&self) -> &[PlayerExit] {
        &self.exits
    }

    /// The hand of `seat`, if it is yours or that seat has left.
    pub fn hand_of(&self, seat: usize) -> Option<&[Card]> {
        if seat == self.seat() {
            return Some(self.hand());
        }
        self.exits.iter().find(|exit| exit.seat == seat)?.hand.as_deref()
    }

    fn sample(&self, rng: &Rng) -> Option<State> {
        state::sample(self, self.request.as_ref()?, rng)
    }

    sample_state_methods!();
    common_view_methods!();
}
