//! Solves notes from a real game of Clue, as a player or a spectator types them.

mod advice;
#[cfg(test)]
mod brute_force_tests;
mod line;
mod names;
mod setup;
mod statement;
mod typing;

use dealer_common::text::excerpt;
use dealer_games::{
    analysis::Sheet,
    deals::{Count, Fact, Holder, Lines, Note, Notebook, count, fewest},
};
use serde_json::Value;

pub use self::setup::GAME;
use self::{line::Heading, names::Names, setup::Setup, statement::Turn};

use crate::position::Remark;

/// Notes that do not contradict each other.
pub struct Notes {
    setup: Setup,
    notes: Vec<Note>,
    turns: Vec<Turn>,
    notebook: Notebook,
}

/// Why notes cannot be solved.
#[derive(Debug)]
pub enum Refusal {
    Unreadable(Remark),
    Contradiction(Lines),
}

/// What follows from notes.
pub struct Findings {
    /// Each card's probabilities. If the sheet is not `exact`, there were too many deals to count,
    /// and every probability other than 0 or 1 is NaN. A face-up card has 0 for the solution and
    /// for every seat.
    pub sheet: Sheet,
    /// The likeliest solution, and its probability.
    pub likeliest: Option<(Vec<String>, f64)>,
    pub advice: Option<Advice>,
}

/// The best next move. It is for the writer of the notes or, if that is a spectator, for the seat
/// whose turn it is.
pub struct Advice {
    pub seat: usize,
    pub cards: [String; 3],
    /// Whether the cards are the proven solution, so that the seat should accuse.
    pub is_accusation: bool,
}

/// What is proven about a card, and by which lines.
pub struct Proof {
    pub card: String,
    pub place: Place,
    /// The lines that prove it, or `None` if the card's place is not proven.
    pub lines: Option<Lines>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Seat(usize),
    FaceUp,
    Solution,
    /// A player holds it, but it is not known which.
    NotSolution,
    Open,
}

impl From<Remark> for Refusal {
    fn from(remark: Remark) -> Self {
        Self::Unreadable(remark)
    }
}

impl Notes {
    /// Parses untrusted text. `deck` is the value of the `deck` rule, if that is given.
    pub fn read(text: &str, deck: Option<&Value>) -> Result<Self, Refusal> {
        let lines = line::split(text)?;
        let setup = Setup::read(&lines, deck)?;
        let (mut notes, mut turns) = (Vec::new(), Vec::new());
        for line in &lines {
            let facts = match (line.heading, setup.me) {
                (Some(Heading::Hand), Some(me)) => Fact::holds_all(me, &setup.hand),
                (Some(Heading::FaceUp), _) => Fact::holds_all(setup.seats(), &setup.face_up),
                (Some(_), _) => continue,
                (None, _) => {
                    let read = statement::read(&setup, &line.text);
                    let statement = read.map_err(|why| line.remark(why))?;
                    turns.extend(statement.turn);
                    statement.facts
                }
            };
            notes.push(Note { line: line.number, facts });
        }
        let notebook = setup.layout.notebook(&facts_of(&notes));
        if notebook.contradiction().is_some() {
            return Err(Refusal::Contradiction(fewest(&setup.layout, &notes, &[])));
        }
        Ok(Self { setup, notes, turns, notebook })
    }

    /// The players' names, in turn order.
    pub fn players(&self) -> &[String] {
        &self.setup.players.names
    }

    /// The writer's seat, unless the writer is a spectator.
    pub fn me(&self) -> Option<usize> {
        self.setup.me
    }

    pub fn hand_size(&self, seat: usize) -> usize {
        self.setup.layout.hand_sizes[seat]
    }

    /// Returns the deck index of the location that `typed` names, or a message that says why none
    /// was found.
    pub fn location(&self, typed: &str) -> Result<usize, String> {
        let cards = self.setup.layout.categories[2].clone();
        let locations = Names::of_cards("location", self.setup.cards.names[cards.clone()].to_vec());
        Ok(cards.start + locations.one(&typing::words(typed))?)
    }

    pub fn face_up(&self) -> Vec<String> {
        self.setup.face_up.iter().map(|&card| self.name(card)).collect()
    }

    /// The places in the deck at which a new category begins.
    pub fn categories(&self) -> Vec<usize> {
        self.setup.layout.categories[1..].iter().map(|cards| cards.start).collect()
    }

    pub fn winner(&self) -> Option<usize> {
        self.turns.iter().find_map(|turn| if let Turn::Won(it) = turn { Some(*it) } else { None })
    }

    fn name(&self, card: usize) -> String {
        self.setup.cards.names[card].clone()
    }

    /// `room` is a [location](Self::location) that the advice must suggest.
    pub fn findings(&self, room: Option<usize>) -> Findings {
        self.findings_from(count(&self.setup.layout, &facts_of(&self.notes), &self.notebook), room)
    }

    /// Like [`Self::findings`], but always counts the deals hand by hand. Normally only complicated
    /// notes are counted that way, so this lets tests check it.
    #[cfg(test)]
    fn findings_by_hand(&self) -> Findings {
        let count = dealer_games::deals::count_by_hand(
            &self.setup.layout,
            &facts_of(&self.notes),
            &self.notebook,
        );
        self.findings_from(count, None)
    }

    fn findings_from(&self, count: Option<Count>, room: Option<usize>) -> Findings {
        let (seats, exact) = (self.setup.seats(), count.is_some());
        let (chances, likeliest) = match count {
            Some(Count { chances, likeliest }) => (chances, Some(likeliest)),
            None => (self.setup.layout.by_card(&|card, holder| self.certainty(card, holder)), None),
        };
        let is_proven = |cards: &[usize]| cards.iter().all(|&card| chances[card][seats + 1] == 1.0);
        let likeliest = likeliest.or_else(|| Some((self.notebook.solution()?, 1.0)));
        let solution = likeliest.as_ref().map(|(cards, _)| cards).filter(|cards| is_proven(cards));
        let advice = self.advised().map(|seat| {
            let suggest =
                || advice::best_suggestion(&self.setup, &evened_out(&chances), seat, room);
            let cards = solution.map_or_else(suggest, |cards| [cards[0], cards[1], cards[2]]);
            let cards = cards.map(|card| self.name(card));
            Advice { seat, cards, is_accusation: solution.is_some() }
        });
        let likeliest = likeliest.map(|(cards, chance)| {
            let chance = if is_proven(&cards) { 1.0 } else { chance.min(1.0 - f64::EPSILON) };
            (cards.iter().map(|&card| self.name(card)).collect(), chance)
        });
        let sheet = Sheet {
            cards: self.setup.cards.names.clone(),
            solution: chances.iter().map(|row| row[seats + 1]).collect(),
            seats: chances.iter().map(|row| row[..seats].to_vec()).collect(),
            exact,
        };
        Findings { sheet, likeliest, advice }
    }

    fn certainty(&self, card: usize, holder: Holder) -> f64 {
        match self.notebook.holder(card) {
            None if self.notebook.can_be(card, holder) => f64::NAN,
            proven => f64::from(proven == Some(holder)),
        }
    }

    /// Returns the seat to advise, or `None` if the game is over or the writer is out of it.
    fn advised(&self) -> Option<usize> {
        let seats = self.setup.seats();
        let next = self.turns.last().map_or(0, |&turn| match turn {
            Turn::Suggested(seat) | Turn::Lost(seat) | Turn::Won(seat) => seat + 1,
        });
        let mut in_turn = (next..next + seats).map(|seat| seat % seats);
        let may_play = |&seat: &usize| {
            self.me().is_none_or(|me| me == seat) && !self.turns.contains(&Turn::Lost(seat))
        };
        in_turn.find(may_play).filter(|_| self.winner().is_none())
    }

    /// For each card in `typed`, finds the fewest lines that prove where it is, or at least that it
    /// is not in the solution. An error says why a name was not understood.
    pub fn why(&self, typed: &str) -> Result<Vec<Proof>, String> {
        let cards = self.setup.cards.several(&typing::tidy(typed))?;
        if cards.is_empty() {
            return Err(format!("`{}` names no card", excerpt(typed.as_bytes(), 40)));
        }
        Ok(cards.into_iter().map(|card| self.prove(card)).collect())
    }

    fn prove(&self, card: usize) -> Proof {
        let (place, denial) = match self.notebook.holder(card) {
            Some(Holder::Seat(hand)) => (
                if hand < self.setup.seats() { Place::Seat(hand) } else { Place::FaceUp },
                vec![Fact::HoldsNone(hand, vec![card])],
            ),
            Some(_) => (Place::Solution, vec![Fact::NotSolution(vec![card])]),
            None if self.notebook.can_be(card, Holder::Solution) => (Place::Open, Vec::new()),
            None => (Place::NotSolution, Fact::in_solution(&self.setup.layout, &[card])),
        };
        let lines =
            (place != Place::Open).then(|| fewest(&self.setup.layout, &self.notes, &denial));
        Proof { card: self.name(card), place, lines }
    }
}

fn facts_of(notes: &[Note]) -> Vec<&Fact> {
    notes.iter().flat_map(|note| &note.facts).collect()
}

/// Replaces each card's unknown probabilities with an even share for every place where it can be.
fn evened_out(chances: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let even = |row: &Vec<f64>| {
        let share = 1.0 / row.iter().filter(|chance| chance.is_nan()).count() as f64;
        row.iter().map(|&chance| if chance.is_nan() { share } else { chance }).collect()
    };
    chances.iter().map(even).collect()
}
