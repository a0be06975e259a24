//! What can be deduced from one seat's messages, and what its moves overlooked.

mod advisor;
mod chances;
mod choice;
mod judgement;
mod notebook_field;
mod written;

use dealer_sdk::{Holder, Notebook};
use serde_json::Value;

use crate::Rules;

pub use advisor::Advisor;
pub use chances::Chances;
pub use choice::Choice;
pub use judgement::{Habit, Judgement, Lapse};
pub(super) use judgement::{IMPOSSIBLE_GUESS, needless_show};
pub use notebook_field::{NotebookField, NotebookJson};
pub use written::{BadMessage, Written};
pub(super) use written::{check_cards, check_seat, parse, parse_written};

/// One seat's notebook at one moment. Each list is by card, in deck order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub cards: Vec<String>,
    /// The chance that the card is in the solution. 0 and 1 mean proven.
    pub solution: Vec<f64>,
    /// The chance that each seat holds it; empty lists in a game without hands.
    pub seats: Vec<Vec<f64>>,
    pub exact: bool,
}

/// What a seat can conclude from its notebook, and what it should do next.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// The places in the deck at which a new category begins.
    pub categories: Vec<usize>,
    /// The likeliest solution, and its probability.
    pub likeliest: Vec<String>,
    pub chance: f64,
    /// The recommended move, as the body of a reply and in words.
    pub best_move: Value,
    pub advice: String,
}

/// Follows one seat through one game.
pub trait SeatTracker: Send {
    /// Takes the next line that the seat was sent, from `game_start` on, or says what is wrong.
    fn take(&mut self, line: &str) -> Result<(), BadMessage>;

    /// Works like [`Self::take`] for a message that a person may have written. The message is
    /// checked, and fields that carry no facts may be missing. Returns a warning if it may not mean
    /// what was intended.
    fn take_written(&mut self, message: &Written) -> Result<Option<String>, BadMessage>;

    /// Why the messages cannot all be true, if they cannot.
    fn contradiction(&self) -> Option<String>;

    fn sheet(&self) -> Sheet;

    /// The likeliest solution and the move that `advisor` recommends. Returns `None` before
    /// `game_start` and after a contradiction.
    fn advise(&self, advisor: &Advisor) -> Option<Outlook>;

    /// The likeliest solution and its probability, which take less time than the advice.
    fn likeliest(&self) -> Option<(Vec<String>, f64)>;

    /// Whether the request that was taken last asks for a move or guess, and not to show a card.
    fn is_own_turn(&self) -> bool {
        true
    }

    /// Judges a legal move, numbered as in the journal, that answers the last line taken.
    fn judge(&self, numbers: &[u32]) -> Judgement;

    /// Spells a legal move that answers the last line taken as a reply without its `id`. Returns
    /// `None` before `game_start`.
    fn reply(&self, numbers: &[u32]) -> Option<Value>;

    /// Classifies a legal move that answers the last line taken. A game without hands keeps the
    /// default.
    fn choice(&self, _numbers: &[u32]) -> Choice {
        Choice::Other
    }

    /// The places in the deck at which a new category begins.
    fn categories(&self) -> Vec<usize> {
        Vec::new()
    }
}

pub trait Analysis {
    fn tracker(&self) -> Option<Box<dyn SeatTracker>> {
        None
    }

    /// If `document` is what the game's one-shot players read, returns the messages that it stands
    /// for, each with the part of the text that it comes from.
    fn unpack<'a>(&self, _document: &'a str) -> Option<Vec<Written<'a>>> {
        None
    }

    /// Roughly how many microseconds it takes to replay a game and judge one seat's moves. It must
    /// depend on nothing else, since it decides which games are reviewed.
    fn review_cost(&self, _rules: &Rules, seats: u64, rounds: u64) -> u64 {
        rounds * (10 + seats)
    }

    /// Roughly how many microseconds it takes to work out all the chances of one seat once. This is
    /// `None` in a game without hands, where choices give nothing away.
    fn sheet_cost(&self, _rules: &Rules, _seats: u64) -> Option<u64> {
        None
    }
}

impl Sheet {
    pub(super) fn of<Card: Copy + ToString, Solution>(
        notebook: &Notebook<Card, Solution>,
        deck: &[Card],
        seats: usize,
    ) -> Self {
        let chance = |card: &Card, holder| notebook.probability(*card, holder);
        let hands = |card| (0..seats).map(|seat| chance(card, Holder::Seat(seat))).collect();
        Self {
            cards: names(deck),
            solution: deck.iter().map(|card| chance(card, Holder::Solution)).collect(),
            seats: deck.iter().map(hands).collect(),
            exact: notebook.is_exact(),
        }
    }
}

pub(super) fn names(cards: &[impl ToString]) -> Vec<String> {
    cards.iter().map(ToString::to_string).collect()
}
