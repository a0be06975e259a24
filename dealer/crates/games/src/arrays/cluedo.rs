//! The arrays of Generalized Clue.
//!
//! A question may be any set of cards, so a move takes several actions: one for each card, and then
//! one for the seat to ask or for guessing. The actions are the cards, then the guess, then the other
//! seats in their order of play, and last one for showing nothing.

use std::any::Any;

use dealer_protocol::cluedo::{Card, Message};

use super::{
    Encoder,
    ledger::{Ledger, Phase, Plane},
};

#[derive(Default)]
pub struct CluedoEncoder {
    hidden: usize,
    opponents: Vec<usize>,
    options: Vec<usize>,
    /// The cards that have been chosen for the move so far.
    chosen: Vec<usize>,
    ledger: Ledger,
}

/// Cards count from 1, and their places from 0.
fn places(cards: &[Card]) -> Vec<usize> {
    cards.iter().map(|&card| card as usize - 1).collect()
}

impl CluedoEncoder {
    fn answered(
        &mut self,
        asker: usize,
        asked: usize,
        cards: &[Card],
        shown: Option<Option<Card>>,
    ) {
        let cards = places(cards);
        self.ledger.add(Plane::Named, asker, cards.iter().copied());
        match shown {
            Some(card) => self.ledger.shown(asker, asked, &cards, card.map(|it| it as usize - 1)),
            None => self.ledger.add(Plane::Lacks, asked, cards),
        }
    }

    fn take(&mut self, message: &Message) {
        self.chosen.clear();
        match message {
            Message::GameStart(it) => {
                self.ledger.begin(it.seat, it.players, it.num_cards as usize, it.max_rounds);
                self.ledger.add(Plane::Holds, it.seat, places(&it.hand));
                self.hidden = it.hidden;
            }
            _ if self.ledger.seats == 0 => {}
            Message::MakeMove(it) => {
                self.opponents.clone_from(&it.opponents);
                self.ledger.request(Phase::Moving, it.round, None, &[]);
            }
            Message::ForcedGuess(turn) => self.ledger.request(Phase::Forced, turn.round, None, &[]),
            Message::Question(it) => {
                self.options = places(&it.options);
                self.ledger.request(Phase::Showing, it.round, Some(it.asker), &places(&it.cards));
            }
            Message::Answer(it) => {
                self.answered(self.ledger.seat, it.asked, &it.cards, it.card.map(Some))
            }
            Message::OtherQuestion(it) => {
                self.answered(it.asker, it.asked, &it.cards, it.shown.then_some(it.card))
            }
            Message::PlayerExit(exit) => {
                self.ledger.retire(exit.seat);
                self.ledger.add(
                    Plane::Holds,
                    exit.seat,
                    places(exit.hand.as_deref().unwrap_or(&[])),
                );
            }
            _ => {}
        }
    }

    /// The move to the seat that is `offset` places on, where 0 stands for a guess.
    fn finish(&self, offset: usize) -> Vec<u32> {
        let Ledger { seat, seats, .. } = self.ledger;
        let head = if offset == 0 { seats } else { (seat + offset) % seats };
        [head].into_iter().chain(self.chosen.iter().map(|it| it + 1)).map(|it| it as u32).collect()
    }
}

impl Encoder for CluedoEncoder {
    fn take_line(&mut self, line: &str) {
        line.parse().iter().for_each(|message| self.take(message));
    }

    fn take_value(&mut self, message: &dyn Any) {
        message.downcast_ref().into_iter().for_each(|message| self.take(message));
    }

    fn seat(&self) -> usize {
        self.ledger.seat
    }

    fn observation(&self) -> &[f32] {
        &self.ledger.numbers
    }

    fn actions(&self) -> usize {
        self.ledger.cards + self.ledger.seats + 1
    }

    fn mark_legal(&self, mask: &mut [i8]) {
        let Ledger { cards, phase, .. } = self.ledger;
        if phase == Phase::Showing {
            self.options.iter().for_each(|&card| mask[card] = 1);
            mask[self.actions() - 1] = self.options.is_empty().into();
            return;
        }
        mask[..cards].fill((phase == Phase::Moving || self.chosen.len() < self.hidden).into());
        self.chosen.iter().for_each(|&card| mask[card] = 0);
        mask[cards] = (self.chosen.len() == self.hidden).into();
        if phase == Phase::Moving && !self.chosen.is_empty() {
            self.opponents.iter().for_each(|&seat| mask[cards + self.ledger.offset(seat)] = 1);
        }
    }

    fn choose(&mut self, action: usize) -> Option<Vec<u32>> {
        match (action.checked_sub(self.ledger.cards), self.ledger.phase) {
            (None, Phase::Showing) => Some(vec![action as u32 + 1]),
            (Some(_), Phase::Showing) => Some(Vec::new()),
            (Some(offset), _) => Some(self.finish(offset)),
            (None, _) => {
                self.chosen.push(action);
                self.ledger.put_in_question(action);
                None
            }
        }
    }

    fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        let Ledger { cards, seats, phase, .. } = self.ledger;
        match numbers {
            [] => vec![self.actions() - 1],
            _ if phase == Phase::Showing => places(numbers),
            [head, named @ ..] => {
                let head = *head as usize;
                let last = cards + if head == seats { 0 } else { self.ledger.offset(head) };
                [places(named), vec![last]].concat()
            }
        }
    }
}
