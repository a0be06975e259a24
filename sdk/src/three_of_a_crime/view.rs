//! What one seat knows in a game of Three of a Crime.

use std::cell::OnceCell;

use dealer_protocol::three_of_a_crime::{Clue, GameStart, MakeGuess, Message};

use super::{Notebook, State, notebook::Facts, quick::Reader, state};
use crate::{Name, Rng, view::Notes};

/// All that one seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: GameStart,
    round: u32,
    time_left_ms: Option<u32>,
    notes: Notes,
    clues: Vec<Clue>,
    previous_guesses: Vec<Vec<Name>>,
    forfeits: Vec<usize>,
    /// Whether a request is open.
    is_asked: bool,
    reader: Reader,
    rng: Rng,
    /// Built on first use, so that bots that never use the notebook do not pay for it.
    notebook: OnceCell<Box<Notebook>>,
}

impl View {
    /// The view at the start of a game.
    pub fn new(start: GameStart) -> Self {
        let rng = Rng::new(start.seed.into());
        Self {
            start,
            round: 0,
            time_left_ms: None,
            notes: Notes::default(),
            clues: Vec::new(),
            previous_guesses: Vec::new(),
            forfeits: Vec::new(),
            is_asked: false,
            reader: Reader::default(),
            rng,
            notebook: OnceCell::new(),
        }
    }

    /// Takes in the next message. The SDK does this for a bot.
    pub fn observe(&mut self, message: &Message) {
        match message {
            Message::MakeGuess(request) => self.take_request(request),
            Message::PlayerExit(exit) => {
                self.forfeits.push(exit.seat);
                self.is_asked = false;
            }
            Message::GameEnd(_) => self.is_asked = false,
            _ => {}
        }
    }

    pub(super) fn forfeits(&self) -> &[usize] {
        &self.forfeits
    }

    fn take_request(&mut self, request: &MakeGuess) {
        self.is_asked = true;
        (self.round, self.time_left_ms) = (request.round, request.time_left_ms);
        catch_up(&mut self.clues, &request.cards);
        catch_up(&mut self.previous_guesses, &request.previous_guesses);
        self.reader = Reader::default();
        self.notebook.take();
    }

    /// Takes in `line` and gives its id, if it is a request that can be read the quick way.
    pub(super) fn read_request(&mut self, line: &str) -> Option<u32> {
        let news = self.reader.read(line)?;
        if news.is_whole {
            self.clues.clear();
            self.previous_guesses.clear();
        }
        (self.round, self.is_asked) = (news.round, true);
        self.clues.extend(news.cards);
        self.previous_guesses.extend(news.guesses);
        self.notebook.take();
        Some(news.id)
    }

    /// The solutions that fit all that is public.
    pub fn notebook(&self) -> &Notebook {
        let facts = Facts {
            suspects: self.suspects(),
            match_length: self.match_length(),
            clues: &self.clues,
            previous_guesses: &self.previous_guesses,
        };
        self.notebook.get_or_init(|| Box::new(Notebook::new(&facts)))
    }

    /// Every suspect.
    pub fn suspects(&self) -> &[Name] {
        &self.start.base_suspects
    }

    /// How many suspects the solution has.
    pub fn match_length(&self) -> usize {
        self.start.match_length
    }

    /// The cards drawn so far, oldest first.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// Everyone's wrong guesses so far, oldest first.
    pub fn previous_guesses(&self) -> &[Vec<Name>] {
        &self.previous_guesses
    }

    /// Whether these suspects, in any order, have been guessed already.
    pub fn was_guessed(&self, suspects: &[Name]) -> bool {
        self.previous_guesses.iter().any(|guess| {
            guess.len() == suspects.len() && suspects.iter().all(|suspect| guess.contains(suspect))
        })
    }

    fn sample(&self, rng: &Rng) -> Option<State> {
        self.is_asked.then(|| state::sample(self, rng))?
    }

    sample_state_methods!();
    common_view_methods!();
}

/// Makes `known` equal to `all`. A request repeats every earlier fact, so usually only the last few
/// have to be copied.
fn catch_up<Fact: Clone + PartialEq>(known: &mut Vec<Fact>, all: &[Fact]) {
    if !all.starts_with(known) {
        known.clear();
    }
    known.extend_from_slice(&all[known.len()..]);
}
