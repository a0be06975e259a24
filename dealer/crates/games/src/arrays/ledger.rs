//! The observation of the three card games: a count for each card, seat and kind of event.

/// Each of these has a row of cards for each seat, beginning with the observer's own.
#[derive(Clone, Copy)]
pub enum Plane {
    /// The seat has been seen to hold the card.
    Holds,
    /// It could not show the card when it was asked.
    Lacks,
    /// How often it has named the card.
    Named,
    /// How often it has shown one of several cards that included this one.
    Answered,
    /// The observer has shown it the card.
    WasShown,
}

const PLANES: usize = 5;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Moving,
    Showing,
    Deciding,
    Forced,
}

const PHASES: usize = 4;

/// After the planes come a row for the cards in question, the phase, the seat that asks, the seats
/// that take no more turns, and the share of the rounds that has passed.
#[derive(Default)]
pub struct Ledger {
    pub seat: usize,
    pub seats: usize,
    pub cards: usize,
    pub phase: Phase,
    max_rounds: u32,
    pub numbers: Vec<f32>,
}

impl Ledger {
    pub fn begin(&mut self, seat: usize, seats: usize, cards: usize, max_rounds: u32) {
        (self.seat, self.seats, self.cards, self.max_rounds) = (seat, seats, cards, max_rounds);
        self.numbers.clear();
        self.numbers.resize(self.retired_at() + seats + 1, 0.0);
    }

    pub fn offset(&self, seat: usize) -> usize {
        (seat + self.seats - self.seat) % self.seats
    }

    fn question_at(&self) -> usize {
        PLANES * self.seats * self.cards
    }

    fn retired_at(&self) -> usize {
        self.question_at() + self.cards + PHASES + self.seats
    }

    pub fn add(&mut self, plane: Plane, seat: usize, cards: impl IntoIterator<Item = usize>) {
        let row = (plane as usize * self.seats + self.offset(seat)) * self.cards;
        let is_count = matches!(plane, Plane::Named | Plane::Answered);
        for card in cards {
            let entry = &mut self.numbers[row + card];
            *entry = if is_count { *entry + 1.0 } else { 1.0 };
        }
    }

    /// Notes that `shower` has shown `asker` one of `named`, which is `card` if that is known.
    pub fn shown(&mut self, asker: usize, shower: usize, named: &[usize], card: Option<usize>) {
        self.add(Plane::Answered, shower, named.iter().copied());
        self.add(Plane::Holds, shower, card);
        self.add(Plane::WasShown, asker, card.filter(|_| shower == self.seat));
    }

    pub fn retire(&mut self, seat: usize) {
        let place = self.retired_at() + self.offset(seat);
        self.numbers[place] = 1.0;
    }

    /// Describes a request. `asker` and `cards` are those of a request to show a card.
    pub fn request(&mut self, phase: Phase, round: u32, asker: Option<usize>, cards: &[usize]) {
        let (question, phases) = (self.question_at(), self.question_at() + self.cards);
        let retired = self.retired_at();
        self.numbers[question..retired].fill(0.0);
        cards.iter().for_each(|&card| self.put_in_question(card));
        self.numbers[phases + phase as usize] = 1.0;
        if let Some(offset) = asker.map(|seat| self.offset(seat)) {
            self.numbers[phases + PHASES + offset] = 1.0;
        }
        self.numbers[retired + self.seats] = round as f32 / self.max_rounds.max(1) as f32;
        self.phase = phase;
    }

    pub fn put_in_question(&mut self, card: usize) {
        let place = self.question_at() + card;
        self.numbers[place] = 1.0;
    }
}
