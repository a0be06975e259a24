//! Deduction and Clue: a seat names three cards, and the others are asked in turn to show one.
//!
//! Cards are numbered from 0 in deck order. A move is three cards, the card shown, or nothing.

use std::ops::{ControlFlow, Range};

use super::{MoveVisitor, TurnOrder, shown_card, visit_reveals};

/// What it means to name three cards on one's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// They win if they are the solution, as in Deduction.
    Accuses,
    /// The seat decides afterwards whether to accuse, as in Clue.
    Suggests,
}

#[derive(Clone, Copy, Debug)]
pub enum Phase {
    BetweenRounds,
    Naming {
        seat: usize,
    },
    Checking {
        asker: usize,
        named: [u32; 3],
        seat: usize,
    },
    /// The seat whose cards have been answered may accuse.
    Deciding {
        seat: usize,
    },
    Forced {
        seat: usize,
    },
    Over,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub asker: usize,
    pub named: [u32; 3],
    /// The refuter and its card.
    pub shown: Option<(usize, u32)>,
    /// Whether the cards are the solution.
    pub correct: bool,
}

/// An accusation of Clue.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub seat: usize,
    pub named: [u32; 3],
    pub correct: bool,
}

/// What the seats are told of a move.
pub enum Event {
    Answered(Answer),
    Accused(Verdict),
}

pub enum Illegal {
    NotThreeCards,
    /// The card at this place of the move is not of that place's category.
    WrongCategory(usize),
    WrongReveal,
}

#[derive(Clone, Debug)]
pub struct Game {
    naming: Naming,
    categories: [Range<u32>; 3],
    /// Each card's seat. The number of seats stands for the solution.
    owners: Vec<u32>,
    pub solution: [u32; 3],
    pub turn_order: TurnOrder,
    pub phase: Phase,
    /// The named cards that the seat being asked holds.
    pub options: Vec<u32>,
}

impl Game {
    /// Returns `None` if some category has no card in the solution.
    pub fn new(
        naming: Naming,
        categories: [Range<u32>; 3],
        owners: Vec<u32>,
        turn_order: TurnOrder,
    ) -> Option<Self> {
        let is_hidden = |card: &u32| owners[*card as usize] as usize == turn_order.seats();
        let [person, weapon, location] = categories.clone().map(|mut cards| cards.find(is_hidden));
        let (solution, phase) = ([person?, weapon?, location?], Phase::BetweenRounds);
        Some(Self { naming, categories, owners, solution, turn_order, phase, options: Vec::new() })
    }

    pub fn holds(&self, seat: usize, card: u32) -> bool {
        self.owners[card as usize] as usize == seat
    }

    pub fn hand(&self, seat: usize) -> impl Iterator<Item = u32> + '_ {
        (0..self.owners.len() as u32).filter(move |&card| self.holds(seat, card))
    }

    /// Starts the next round if the last has ended, and says who must move.
    pub fn advance(&mut self) -> Option<usize> {
        if let Phase::BetweenRounds = self.phase {
            self.phase = match self.turn_order.next_round() {
                Some(seat) => Phase::Naming { seat },
                None => self
                    .turn_order
                    .playing()
                    .next()
                    .map_or(Phase::Over, |seat| Phase::Forced { seat }),
            };
        }
        self.seat()
    }

    pub fn seat(&self) -> Option<usize> {
        match self.phase {
            Phase::Naming { seat }
            | Phase::Checking { seat, .. }
            | Phase::Deciding { seat }
            | Phase::Forced { seat } => Some(seat),
            Phase::BetweenRounds | Phase::Over => None,
        }
    }

    pub fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()> {
        match self.phase {
            Phase::BetweenRounds | Phase::Over => return ControlFlow::Continue(()),
            Phase::Checking { .. } => return visit_reveals(&self.options, visit),
            Phase::Deciding { .. } => visit(&[])?,
            Phase::Naming { .. } | Phase::Forced { .. } => {}
        }
        let [people, weapons, locations] = &self.categories;
        for person in people.clone() {
            for weapon in weapons.clone() {
                locations.clone().try_for_each(|location| visit(&[person, weapon, location]))?;
            }
        }
        ControlFlow::Continue(())
    }

    pub fn one_of_each(&self, numbers: &[u32]) -> Result<[u32; 3], Illegal> {
        let named = <[u32; 3]>::try_from(numbers).map_err(|_| Illegal::NotThreeCards)?;
        match (0..3).find(|&index| !self.categories[index].contains(&named[index])) {
            None => Ok(named),
            Some(index) => Err(Illegal::WrongCategory(index)),
        }
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, numbers: &[u32]) -> Result<Option<Event>, Illegal> {
        Ok(match self.phase {
            Phase::Naming { seat } => self.pass_on(seat, self.one_of_each(numbers)?, seat),
            Phase::Checking { asker, named, seat } => {
                match shown_card(numbers, &self.options, Illegal::WrongReveal)? {
                    Some(card) => Some(self.answer(asker, named, Some((seat, card)))),
                    None => self.pass_on(asker, named, seat),
                }
            }
            Phase::Deciding { .. } if numbers.is_empty() => {
                self.phase = Phase::BetweenRounds;
                None
            }
            Phase::Deciding { seat } => Some(self.accuse(seat, self.one_of_each(numbers)?)),
            Phase::Forced { seat } => {
                let right = self.one_of_each(numbers)? == self.solution;
                self.turn_order.was_forced(seat, right);
                self.phase = Phase::BetweenRounds;
                None
            }
            Phase::BetweenRounds | Phase::Over => None,
        })
    }

    /// A seat that forfeits while it is being asked still has to show a card.
    pub fn forfeit(&mut self, seat: usize) {
        self.turn_order.forfeit(seat);
        if !matches!(self.phase, Phase::Checking { .. }) {
            self.phase = Phase::BetweenRounds;
        }
    }

    /// Asks `seat` to show one of the named cards.
    pub(crate) fn ask(&mut self, asker: usize, named: [u32; 3], seat: usize) {
        let Self { options, owners, .. } = self;
        options.clear();
        options.extend(named.iter().filter(|&&card| owners[card as usize] as usize == seat));
        self.phase = Phase::Checking { asker, named, seat };
    }

    /// Asks the seat after `previous`, unless all have been asked.
    fn pass_on(&mut self, asker: usize, named: [u32; 3], previous: usize) -> Option<Event> {
        let seat = self.turn_order.after(previous);
        if seat == asker {
            return Some(self.answer(asker, named, None));
        }
        self.ask(asker, named, seat);
        None
    }

    fn answer(&mut self, asker: usize, named: [u32; 3], shown: Option<(usize, u32)>) -> Event {
        let correct = named == self.solution;
        match self.naming {
            Naming::Suggests => self.phase = Phase::Deciding { seat: asker },
            Naming::Accuses if correct => self.win(asker),
            Naming::Accuses => self.phase = Phase::BetweenRounds,
        }
        Event::Answered(Answer { asker, named, shown, correct })
    }

    fn accuse(&mut self, seat: usize, named: [u32; 3]) -> Event {
        let correct = named == self.solution;
        if correct {
            self.win(seat);
        } else {
            self.turn_order.accused_wrongly(seat);
            self.phase = Phase::BetweenRounds;
        }
        Event::Accused(Verdict { seat, named, correct })
    }

    fn win(&mut self, seat: usize) {
        self.turn_order.guessed(seat, true);
        self.phase = Phase::Over;
    }
}
