//! Generalized Clue: a seat asks one opponent about any cards, or guesses and leaves.
//!
//! A move is the seat asked followed by the cards; or the number of seats followed by the cards
//! guessed; or the card shown, if any.

use std::ops::{ControlFlow, Range};

use dealer_protocol::cluedo::Card;

use super::{MoveVisitor, TurnOrder, shown_card, visit_combinations, visit_reveals};

pub const MAX_CARDS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub enum Phase {
    BetweenRounds,
    Moving { seat: usize },
    Answering { asker: usize, seat: usize },
    Forced { seat: usize },
    Over,
}

/// What the seats are told of a move.
pub enum Event {
    Answered {
        asker: usize,
        asked: usize,
        card: Option<Card>,
    },
    /// The seat has guessed on its own turn.
    Left(usize),
}

pub enum Illegal {
    UnknownCard(i64),
    RepeatedCard(Card),
    UnknownSeat(i64),
    OwnSeat(i64),
    SeatThatLeft(i64),
    EmptyQuestion,
    NotAGuess,
    /// The guess has this many cards, and the solution has not.
    GuessLength(usize),
    WrongReveal,
}

#[derive(Clone, Debug)]
pub struct Game {
    /// The seat of each card from 1 on. The number of seats stands for the solution.
    owners: Vec<u32>,
    hidden: usize,
    pub turn_order: TurnOrder,
    pub phase: Phase,
    /// The cards of the open question, and those of them that the asked seat holds.
    pub asked_about: Vec<Card>,
    pub options: Vec<Card>,
}

impl Game {
    /// There must be at most [`MAX_CARDS`] owners.
    pub fn new(owners: Vec<u32>, turn_order: TurnOrder) -> Self {
        let hidden = owners.iter().filter(|&&owner| owner as usize == turn_order.seats()).count();
        let (asked_about, options) = (Vec::new(), Vec::new());
        Self { owners, hidden, turn_order, phase: Phase::BetweenRounds, asked_about, options }
    }

    pub fn deck(&self) -> Range<Card> {
        1..self.owners.len() as Card + 1
    }

    fn owner(&self, card: Card) -> usize {
        self.owners[card as usize - 1] as usize
    }

    pub fn hand(&self, seat: usize) -> Vec<Card> {
        self.deck().filter(|&card| self.owner(card) == seat).collect()
    }

    pub fn opponents(&self, seat: usize) -> Vec<usize> {
        self.turn_order.playing().filter(|&other| other != seat).collect()
    }

    /// Starts the next round if the last has ended, and says who must move.
    pub fn advance(&mut self) -> Option<usize> {
        if let Phase::BetweenRounds = self.phase {
            let contested = self.turn_order.playing().nth(1).is_some();
            self.phase = match contested.then(|| self.turn_order.next_round()).flatten() {
                Some(seat) => Phase::Moving { seat },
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
            Phase::Moving { seat } | Phase::Answering { seat, .. } | Phase::Forced { seat } => {
                Some(seat)
            }
            Phase::BetweenRounds | Phase::Over => None,
        }
    }

    /// Visits the legal moves that are not questions.
    pub fn visit_guesses_and_reveals(&self, visit: MoveVisitor) -> ControlFlow<()> {
        match self.phase {
            Phase::Answering { .. } => visit_reveals(&self.options, visit),
            Phase::Moving { .. } | Phase::Forced { .. } => {
                let prefix = &mut vec![self.turn_order.seats() as u32];
                visit_combinations(prefix, self.deck(), self.hidden, visit)
            }
            Phase::BetweenRounds | Phase::Over => ControlFlow::Continue(()),
        }
    }

    /// Visits the legal questions about at most `longest` cards, from the shortest to the longest.
    pub fn visit_questions(&self, longest: usize, visit: MoveVisitor) -> ControlFlow<()> {
        if let Phase::Moving { seat } = self.phase {
            for length in 1..=longest {
                for asked in self.opponents(seat) {
                    visit_combinations(&mut vec![asked as u32], self.deck(), length, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub fn card(&self, number: i64) -> Result<Card, Illegal> {
        let card = Card::try_from(number).ok().filter(|card| self.deck().contains(card));
        card.ok_or(Illegal::UnknownCard(number))
    }

    /// The seat with this number, if `seat` may ask it.
    pub fn opponent(&self, seat: usize, number: i64) -> Result<usize, Illegal> {
        match usize::try_from(number).ok().filter(|&asked| asked < self.turn_order.seats()) {
            Some(asked) if asked == seat => Err(Illegal::OwnSeat(number)),
            Some(asked) if self.turn_order.is_playing(asked) => Ok(asked),
            Some(_) => Err(Illegal::SeatThatLeft(number)),
            None => Err(Illegal::UnknownSeat(number)),
        }
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, numbers: &[u32]) -> Result<Option<Event>, Illegal> {
        let event = match (self.phase, numbers) {
            (Phase::Moving { seat }, [asked, cards @ ..])
                if *asked as usize != self.turn_order.seats() =>
            {
                return self.ask(seat, *asked, cards).map(|()| None);
            }
            (Phase::Moving { seat }, _) => {
                self.turn_order.guessed(seat, self.judge(numbers)?);
                Some(Event::Left(seat))
            }
            (Phase::Answering { asker, seat }, _) => {
                let card = shown_card(numbers, &self.options, Illegal::WrongReveal)?;
                Some(Event::Answered { asker, asked: seat, card })
            }
            (Phase::Forced { seat }, _) => {
                self.turn_order.was_forced(seat, self.judge(numbers)?);
                None
            }
            (Phase::BetweenRounds | Phase::Over, _) => return Ok(None),
        };
        self.phase = Phase::BetweenRounds;
        Ok(event)
    }

    /// A seat that forfeits while it is being asked still has to show a card.
    pub fn forfeit(&mut self, seat: usize) {
        self.turn_order.forfeit(seat);
        if !matches!(self.phase, Phase::Answering { .. }) {
            self.phase = Phase::BetweenRounds;
        }
    }

    pub(crate) fn ask(&mut self, asker: usize, number: u32, cards: &[u32]) -> Result<(), Illegal> {
        let seat = self.opponent(asker, number.into())?;
        self.check_cards(cards)?;
        if cards.is_empty() {
            return Err(Illegal::EmptyQuestion);
        }
        cards.clone_into(&mut self.asked_about);
        self.options = cards.iter().copied().filter(|&card| self.owner(card) == seat).collect();
        self.options.sort_unstable();
        self.phase = Phase::Answering { asker, seat };
        Ok(())
    }

    fn check_cards(&self, cards: &[u32]) -> Result<(), Illegal> {
        let mut named = [false; MAX_CARDS + 1];
        for &card in cards {
            if std::mem::replace(&mut named[self.card(card.into())? as usize], true) {
                return Err(Illegal::RepeatedCard(card));
            }
        }
        Ok(())
    }

    /// Checks that a move is a legal guess, and returns whether it is right.
    fn judge(&self, numbers: &[u32]) -> Result<bool, Illegal> {
        let seats = self.turn_order.seats();
        let guess = numbers.strip_prefix(&[seats as u32]).ok_or(Illegal::NotAGuess)?;
        self.check_cards(guess)?;
        if guess.len() != self.hidden {
            return Err(Illegal::GuessLength(guess.len()));
        }
        Ok(guess.iter().all(|&card| self.owner(card) == seats))
    }
}
