//! Small referees that play seeded games and keep what one seat is sent.

use dealer_sdk::{
    Name, Rng,
    protocol::{ExitReason, PlayerExit, Seating, clue, cluedo, deduction},
};

pub fn name(card: usize) -> Name {
    format!("c{card}").parse().unwrap()
}

pub fn seating(seat: usize, players: usize) -> Seating {
    Seating::new(1, seat, players, 1000, None, 0)
}

/// Cards are numbered from 0 here. The solution's owner is the number of seats.
pub struct Game {
    pub seats: usize,
    pub watcher: usize,
    /// The cards of each category.
    pub categories: Vec<Vec<usize>>,
    pub owners: Vec<usize>,
}

impl Game {
    /// Hides `hidden` cards of each category and deals the rest.
    pub fn new(seats: usize, lengths: &[usize], hidden: usize, rng: &Rng) -> Self {
        let mut cards = 0..;
        let categories: Vec<Vec<_>> =
            lengths.iter().map(|&length| cards.by_ref().take(length).collect()).collect();
        let dealt: Vec<_> =
            categories.iter().flat_map(|cards| rng.sample(cards, cards.len() - hidden)).collect();
        let mut owners = vec![seats; lengths.iter().sum()];
        for (place, card) in rng.sample(&dealt, dealt.len()).into_iter().enumerate() {
            owners[card] = place % seats;
        }
        Self { seats, watcher: rng.below(seats), categories, owners }
    }

    pub fn hand(&self, owner: usize) -> Vec<usize> {
        (0..self.owners.len()).filter(|&card| self.owners[card] == owner).collect()
    }

    fn show(&self, seat: usize, cards: &[usize], rng: &Rng) -> Option<usize> {
        let held: Vec<_> =
            cards.iter().copied().filter(|&card| self.owners[card] == seat).collect();
        (!held.is_empty()).then(|| rng.pick(&held))
    }

    pub fn deduction_start(&self) -> deduction::GameStart {
        let names = |cards: &[usize]| cards.iter().copied().map(name).collect();
        let [person, weapon, location] = [0, 1, 2].map(|kind| names(&self.categories[kind]));
        deduction::GameStart::new(
            seating(self.watcher, self.seats),
            deduction::Deck::new(person, weapon, location),
            names(&self.hand(self.watcher)),
            (0..self.seats).map(|seat| self.hand(seat).len()).collect(),
        )
    }

    /// The notice of an accusation, and the card that the accuser is shown.
    pub fn accuse(
        &self,
        accuser: usize,
        cards: [usize; 3],
        rng: &Rng,
    ) -> (deduction::Message, Option<usize>) {
        let mut asked = (1..self.seats).map(|step| (accuser + step) % self.seats);
        let shown = asked.find_map(|seat| self.show(seat, &cards, rng));
        let refuter = shown.map(|card| self.owners[card]);
        let correct = cards.iter().all(|&card| self.owners[card] == self.seats);
        let (named, card) = (cards.map(name).into(), shown.map(name));
        let message = if accuser == self.watcher {
            deduction::Message::Refuted(deduction::Refuted::new(1, named, refuter, card, correct))
        } else {
            let card = card.filter(|_| refuter == Some(self.watcher));
            let other = deduction::OtherAccusation::new(1, accuser, named, refuter, card, correct);
            deduction::Message::OtherAccusation(other)
        };
        (message, shown)
    }

    pub fn clue_start(&self) -> clue::GameStart {
        let deduction::GameStart { deck, hand, hand_sizes, .. } = self.deduction_start();
        clue::GameStart::new(seating(self.watcher, self.seats), deck, hand, hand_sizes)
    }

    /// The notice of a suggestion of Clue.
    pub fn suggest(&self, seat: usize, cards: [usize; 3], rng: &Rng) -> clue::Message {
        let shown = self.accuse(seat, cards, rng).1;
        let refuter = shown.map(|card| self.owners[card]);
        let card = shown.filter(|_| [Some(seat), refuter].contains(&Some(self.watcher))).map(name);
        clue::Message::Suggested(clue::Suggested::new(
            1,
            seat,
            cards.map(name).into(),
            refuter,
            card,
        ))
    }

    /// The notice of an accusation of Clue, which may be false.
    pub fn verdict(cards: [usize; 3], correct: bool) -> clue::Message {
        clue::Message::Accused(clue::Accused::new(1, 0, cards.map(name).into(), correct))
    }

    pub fn cluedo_start(&self) -> cluedo::GameStart {
        let hand = numbers(&self.hand(self.watcher));
        let (cards, hidden) = (self.owners.len() as u32, self.hand(self.seats).len());
        cluedo::GameStart::new(seating(self.watcher, self.seats), cards, hidden, hand.len(), hand)
    }

    /// The notice of a question between two random seats about up to `longest` random cards.
    pub fn random_question(&self, longest: usize, rng: &Rng) -> cluedo::Message {
        let asker = rng.below(self.seats);
        let asked = (asker + 1 + rng.below(self.seats - 1)) % self.seats;
        let cards = rng.sample(&self.categories[0], 1 + rng.below(longest));
        let shown = self.show(asked, &cards, rng).map(|card| card as u32 + 1);
        let cards = numbers(&cards);
        if asker == self.watcher {
            return cluedo::Message::Answer(cluedo::Answer::new(1, asked, cards, shown));
        }
        let card = shown.filter(|_| asked == self.watcher);
        let other = cluedo::OtherQuestion::new(1, asker, asked, cards, shown.is_some(), card);
        cluedo::Message::OtherQuestion(other)
    }

    pub fn exit(&self, seat: usize) -> cluedo::Message {
        let hand = Some(numbers(&self.hand(seat)));
        cluedo::Message::PlayerExit(PlayerExit::new(1, seat, ExitReason::Guessed, hand))
    }

    pub fn random_accusation(&self, rng: &Rng) -> [usize; 3] {
        [0, 1, 2].map(|kind| rng.pick(&self.categories[kind]))
    }
}

fn numbers(cards: &[usize]) -> Vec<u32> {
    cards.iter().map(|&card| card as u32 + 1).collect()
}
