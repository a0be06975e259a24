//! The arrays of Deduction and Clue.
//!
//! The actions are each choice of a person, a weapon and a location, then each card to show, and
//! last one for showing nothing or not accusing.

use std::any::Any;

use dealer_protocol::{
    Name, Turn, clue,
    deduction::{self, Accusation, Deck},
};

use super::{
    Encoder,
    ledger::{Ledger, Phase, Plane},
};

#[derive(Default)]
pub struct CardEncoder {
    is_clue: bool,
    names: Vec<Name>,
    /// How many people, weapons and locations there are.
    sizes: [usize; 3],
    options: Vec<usize>,
    ledger: Ledger,
}

impl CardEncoder {
    pub fn for_clue() -> Self {
        Self { is_clue: true, ..Self::default() }
    }

    fn card(&self, name: &Name) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    fn cards(&self, named: Accusation) -> [usize; 3] {
        let [people, weapons, _] = self.sizes;
        let find = |name: &Name, first: usize| {
            first + self.names[first..].iter().position(|own| own == name).unwrap_or(0)
        };
        [
            find(&named.person, 0),
            find(&named.weapon, people),
            find(&named.location, people + weapons),
        ]
    }

    fn triples(&self) -> usize {
        self.sizes.iter().product()
    }

    fn begin(
        &mut self,
        (seat, seats, max_rounds): (usize, usize, u32),
        deck: &Deck,
        hand: &[Name],
    ) {
        self.names.clear();
        self.names.extend(deck.cards());
        self.sizes = deck.categories().map(<[Name]>::len);
        self.ledger.begin(seat, seats, self.names.len(), max_rounds);
        let hand = hand.iter().filter_map(|name| self.names.iter().position(|own| own == name));
        self.ledger.add(Plane::Holds, seat, hand);
    }

    fn answered(
        &mut self,
        asker: usize,
        named: Accusation,
        shower: Option<usize>,
        card: Option<Name>,
    ) {
        let (named, seats) = (self.cards(named), self.ledger.seats);
        self.ledger.add(Plane::Named, asker, named);
        let others = (1..seats).map(|step| (asker + step) % seats);
        for seat in others.take_while(|&seat| Some(seat) != shower) {
            self.ledger.add(Plane::Lacks, seat, named);
        }
        if let Some(shower) = shower {
            let card = card.and_then(|name| self.card(&name));
            self.ledger.shown(asker, shower, &named, card);
        }
    }

    fn asked(&mut self, phase: Phase, turn: &Turn) {
        self.ledger.request(phase, turn.round, None, &[]);
    }

    fn asked_to_show(&mut self, round: u32, asker: usize, named: Accusation, options: &[Name]) {
        self.options = options.iter().filter_map(|name| self.card(name)).collect();
        self.ledger.request(Phase::Showing, round, Some(asker), &self.cards(named));
    }

    fn take_deduction(&mut self, message: &deduction::Message) {
        use deduction::Message::*;
        match message {
            GameStart(it) => self.begin((it.seat, it.players, it.max_rounds), &it.deck, &it.hand),
            _ if self.names.is_empty() => {}
            MakeAccusation(turn) => self.asked(Phase::Moving, turn),
            ForcedGuess(turn) => self.asked(Phase::Forced, turn),
            CheckAccusation(it) => {
                self.asked_to_show(it.round, it.accuser, it.accusation, &it.options)
            }
            Refuted(it) => self.answered(self.ledger.seat, it.accusation, it.refuter, it.card),
            OtherAccusation(it) => self.answered(it.accuser, it.accusation, it.refuter, it.card),
            PlayerExit(exit) => self.ledger.retire(exit.seat),
            _ => {}
        }
    }

    fn take_clue(&mut self, message: &clue::Message) {
        use clue::Message::*;
        match message {
            GameStart(it) => self.begin((it.seat, it.players, it.max_rounds), &it.deck, &it.hand),
            _ if self.names.is_empty() => {}
            MakeSuggestion(turn) => self.asked(Phase::Moving, turn),
            MayAccuse(turn) => self.asked(Phase::Deciding, turn),
            ForcedGuess(turn) => self.asked(Phase::Forced, turn),
            CheckSuggestion(it) => {
                self.asked_to_show(it.round, it.suggester, it.suggestion, &it.options)
            }
            Suggested(it) => self.answered(it.suggester, it.suggestion, it.refuter, it.card),
            Accused(it) => {
                self.ledger.add(Plane::Named, it.accuser, self.cards(it.accusation));
                self.ledger.retire(it.accuser);
            }
            PlayerExit(exit) => self.ledger.retire(exit.seat),
            _ => {}
        }
    }
}

impl Encoder for CardEncoder {
    fn take_line(&mut self, line: &str) {
        match self.is_clue {
            true => line.parse().iter().for_each(|message| self.take_clue(message)),
            false => line.parse().iter().for_each(|message| self.take_deduction(message)),
        }
    }

    fn take_value(&mut self, message: &dyn Any) {
        message.downcast_ref().into_iter().for_each(|message| self.take_deduction(message));
        message.downcast_ref().into_iter().for_each(|message| self.take_clue(message));
    }

    fn seat(&self) -> usize {
        self.ledger.seat
    }

    fn observation(&self) -> &[f32] {
        &self.ledger.numbers
    }

    fn actions(&self) -> usize {
        self.triples() + self.names.len() + 1
    }

    fn mark_legal(&self, mask: &mut [i8]) {
        let (triples, phase) = (self.triples(), self.ledger.phase);
        match phase {
            Phase::Showing => self.options.iter().for_each(|card| mask[triples + card] = 1),
            _ => mask[..triples].fill(1),
        }
        let may_pass =
            phase == Phase::Deciding || (phase == Phase::Showing && self.options.is_empty());
        mask[self.actions() - 1] = may_pass.into();
    }

    fn choose(&mut self, action: usize) -> Option<Vec<u32>> {
        let [people, weapons, locations] = self.sizes;
        let cards = match action.checked_sub(self.triples()) {
            Some(card) if card == self.names.len() => vec![],
            Some(card) => vec![card as u32],
            None => {
                let (pair, location) = (action / locations, action % locations);
                let named = [pair / weapons, people + pair % weapons, people + weapons + location];
                named.map(|card| card as u32).to_vec()
            }
        };
        Some(cards)
    }

    fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        let [people, weapons, locations] = self.sizes;
        vec![match *numbers {
            [person, weapon, location] => {
                let pair = person as usize * weapons + weapon as usize - people;
                pair * locations + location as usize - people - weapons
            }
            [card] => self.triples() + card as usize,
            _ => self.actions() - 1,
        }]
    }
}
