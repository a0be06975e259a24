//! One game of Generalized Clue.

use std::{any::Any, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, PlayerExit, Reveal, Seating,
    cluedo::{Answer, Card, GameStart, Guess, MakeMove, Message, Move, OtherQuestion, Question},
};
use serde::{Deserialize, Serialize};

use super::{MAX_CARDS, Settings};
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    cards::{
        moves::{check_guess_length, check_reveal, describe_reveal, repeated, visit_reveals},
        turn_order::TurnOrder,
    },
    combinations::visit_combinations,
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
};

#[derive(Clone, Copy)]
enum Phase {
    BetweenRounds,
    Moving { seat: usize },
    Answering { asker: usize, seat: usize },
    Forced { seat: usize },
    Over,
}

#[derive(Deserialize)]
struct WireMove {
    ask: Option<i64>,
    cards: Option<Vec<i64>>,
    guess: Option<Vec<i64>>,
}

#[derive(Deserialize)]
struct WireGuess {
    guess: Vec<i64>,
}

/// The asked seat's copy of a notice, which has `card` even when that is null.
#[derive(Serialize)]
struct WithCard<'a> {
    #[serde(flatten)]
    notice: &'a Message,
    card: Option<Card>,
}

#[derive(Clone)]
pub struct CluedoReferee {
    settings: Arc<Settings>,
    owners: Vec<u32>,
    turn_order: TurnOrder,
    phase: Phase,
    /// The cards of the open question, and those of them that the asked seat holds.
    asked_about: Vec<Card>,
    options: Vec<Card>,
}

impl CluedoReferee {
    pub fn new(settings: Arc<Settings>, owners: &[u32]) -> Self {
        Self {
            owners: owners.to_vec(),
            turn_order: TurnOrder::new(settings.seats, settings.max_rounds),
            settings,
            phase: Phase::BetweenRounds,
            asked_about: Vec::new(),
            options: Vec::new(),
        }
    }

    fn owner(&self, card: Card) -> usize {
        self.owners[card as usize - 1] as usize
    }

    fn hand(&self, seat: usize) -> Vec<Card> {
        (1..=self.owners.len() as Card).filter(|&card| self.owner(card) == seat).collect()
    }

    fn opponents(&self, seat: usize) -> Vec<usize> {
        self.turn_order.playing().filter(|&other| other != seat).collect()
    }

    fn card(&self, number: i64) -> Result<Card, Fault> {
        let last = self.owners.len();
        Card::try_from(number).ok().filter(|card| (1..=last as Card).contains(card)).ok_or_else(
            || {
                Fault::illegal("unknown card", format!("there is no card {number}"))
                    .with_fix(format!("the cards are the numbers 1 to {last}"))
            },
        )
    }

    fn check_cards(&self, cards: &[u32]) -> Result<(), Fault> {
        let mut named = [false; MAX_CARDS + 1];
        for &card in cards {
            if std::mem::replace(&mut named[self.card(card.into())? as usize], true) {
                return Err(repeated(&format!("card {card}")));
            }
        }
        Ok(())
    }

    fn check_opponent(&self, seat: usize, number: i64) -> Result<usize, Fault> {
        let asked = usize::try_from(number).ok().filter(|&asked| asked < self.settings.seats);
        let (cause, detail) = match asked {
            Some(asked) if asked == seat => ("asked itself", "which is its own"),
            Some(asked) if self.turn_order.is_playing(asked) => return Ok(asked),
            Some(_) => ("asked a seat that left", "which has left the game"),
            None => ("unknown seat", "which does not exist"),
        };
        Err(Fault::illegal(cause, format!("it asked seat {number}, {detail}"))
            .with_fix(format!("ask one of `opponents`: {}", list(self.opponents(seat)))))
    }

    /// Checks that a move is a legal guess, and returns whether it is right.
    fn judge(&self, numbers: &[u32]) -> Result<bool, Fault> {
        let Some(guess) = numbers.strip_prefix(&[self.settings.seats as u32]) else {
            return Err(Fault::illegal("not a guess", "the move is not a guess"));
        };
        self.check_cards(guess)?;
        check_guess_length(guess, self.settings.hidden, "card")?;
        Ok(guess.iter().all(|&card| self.owner(card) == self.settings.seats))
    }

    fn ask(&mut self, asker: usize, number: u32, cards: &[u32]) -> Result<(), Fault> {
        let seat = self.check_opponent(asker, number.into())?;
        self.check_cards(cards)?;
        if cards.is_empty() {
            return Err(Fault::illegal("empty question", "it asked about no cards")
                .with_fix("list at least one card, or guess"));
        }
        cards.clone_into(&mut self.asked_about);
        self.options = cards.iter().copied().filter(|&card| self.owner(card) == seat).collect();
        self.options.sort_unstable();
        self.phase = Phase::Answering { asker, seat };
        Ok(())
    }

    fn answer(&mut self, asker: usize, asked: usize, card: Option<Card>, outbox: &mut Outbox) {
        let (round, cards) = (self.turn_order.round(), || self.asked_about.clone());
        outbox.send_value([asker], || Message::Answer(Answer::new(round, asked, cards(), card)));
        let notice = |seen| {
            Message::OtherQuestion(OtherQuestion::new(
                round,
                asker,
                asked,
                cards(),
                card.is_some(),
                seen,
            ))
        };
        let bystanders = self.turn_order.playing().filter(|&seat| seat != asker && seat != asked);
        outbox.send_value(bystanders, || notice(None));
        if !self.turn_order.is_playing(asked) {
            self.announce_exit(asked, ExitReason::Forfeit, outbox);
        } else if outbox.sends_values_to(asked) {
            outbox.send_value([asked], || notice(card));
        } else {
            outbox.send([asked], &WithCard { notice: &notice(None), card });
        }
        self.phase = Phase::BetweenRounds;
    }

    fn announce_exit(&mut self, seat: usize, reason: ExitReason, outbox: &mut Outbox) {
        let exit = PlayerExit::new(self.turn_order.round(), seat, reason, Some(self.hand(seat)));
        outbox.send_value(self.turn_order.playing(), || Message::PlayerExit(exit.clone()));
        self.phase = Phase::BetweenRounds;
    }

    fn request(&self, id: u32) -> Message {
        let round = self.turn_order.round();
        match self.phase {
            Phase::Moving { seat } => {
                Message::MakeMove(MakeMove::new(id, round, self.opponents(seat)))
            }
            Phase::Answering { asker, .. } => {
                let (cards, options) = (self.asked_about.clone(), self.options.clone());
                Message::Question(Question::new(id, round, asker, cards, options))
            }
            _ => Message::ForcedGuess(wire::Turn::new(id, round)),
        }
    }

    /// Visits the guesses first, and then the questions from the shortest to the longest.
    fn visit_moves(&self, seat: usize, visit: MoveVisitor) -> ControlFlow<()> {
        if let Phase::Answering { .. } = self.phase {
            return visit_reveals(&self.options, visit);
        }
        let &Settings { seats, hidden, .. } = &*self.settings;
        let deck = 1..self.owners.len() as Card + 1;
        visit_combinations(&mut vec![seats as u32], deck.clone(), hidden, visit)?;
        if let Phase::Moving { .. } = self.phase {
            for length in 1..=deck.len() {
                for asked in self.opponents(seat) {
                    visit_combinations(&mut vec![asked as u32], deck.clone(), length, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn next_turn(&mut self) -> Option<Turn> {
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
        match self.phase {
            Phase::Moving { seat } | Phase::Answering { seat, .. } | Phase::Forced { seat } => {
                Some(self.turn_order.turn(seat))
            }
            Phase::BetweenRounds | Phase::Over => None,
        }
    }
}

impl Referee for CluedoReferee {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        let &Settings { hidden, cards_per_player, .. } = &*self.settings;
        outbox.send_value([seating.seat], || {
            let (cards, hand) = (self.owners.len() as u32, self.hand(seating.seat));
            Message::GameStart(
                GameStart::new(seating, cards, hidden, cards_per_player, hand)
                    .with_sides(sides.clone()),
            )
        });
    }

    fn is_response(&self) -> bool {
        matches!(self.phase, Phase::Answering { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.options)
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        turns.extend(self.next_turn());
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        write_line(line, &self.request(id));
    }

    fn ask_directly(&mut self, ask: DirectAsk, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let request = &mut self.request(0);
        match self.phase {
            Phase::Moving { .. } => self.read_value(&ask_for::<Move>(ask, request)?, numbers),
            Phase::Answering { .. } => {
                self.read_value(&ask_for::<Reveal<Card>>(ask, request)?, numbers)
            }
            _ => self.read_value(&ask_for::<Guess>(ask, request)?, numbers),
        }
    }

    fn read_value(&self, reply: &dyn Any, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let (head, cards) = match self.phase {
            Phase::Answering { .. } => {
                numbers.extend(downcast_reply::<Reveal<Card>>(reply)?.card);
                return Ok(());
            }
            Phase::Moving { seat } => match downcast_reply(reply)? {
                Move::Ask { ask, cards, .. } => (self.check_opponent(seat, *ask as i64)?, cards),
                Move::Guess { guess, .. } => (self.settings.seats, guess),
                _ => return Err(Fault::malformed("wrong type", "a move is a question or a guess")),
            },
            _ => (self.settings.seats, &downcast_reply::<Guess>(reply)?.guess),
        };
        numbers.push(head as u32);
        numbers.extend_from_slice(cards);
        Ok(())
    }

    fn visit_legal_moves(&self, seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        Some(self.visit_moves(seat, visit))
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        const GUESS: &str = r#"{"id":…,"guess":[1,2,3]}"#;
        const MOVE: &str = r#"{"id":…,"ask":1,"cards":[4,5]} or {"id":…,"guess":[1,2,3]}"#;
        let (head, cards) = match self.phase {
            Phase::Answering { .. } => {
                let reveal: Reveal<i64> = parse_reply(reply, r#"{"id":…,"card":4}"#)?;
                (None, reveal.card.into_iter().filter(|&card| card != 0).collect())
            }
            Phase::Moving { seat } => match parse_reply(reply, MOVE)? {
                WireMove { ask: Some(ask), cards: Some(cards), guess: None } => {
                    (Some(self.check_opponent(seat, ask)?), cards)
                }
                WireMove { ask: None, guess: Some(guess), .. } => {
                    (Some(self.settings.seats), guess)
                }
                _ => {
                    let detail = "a move needs either `ask` with `cards`, or `guess`, and not both";
                    return Err(Fault::malformed("missing field", detail)
                        .with_fix(format!("a reply looks like {MOVE}")));
                }
            },
            _ => (Some(self.settings.seats), parse_reply::<WireGuess>(reply, GUESS)?.guess),
        };
        numbers.extend(head.map(|seat| seat as u32));
        for card in cards {
            numbers.push(self.card(card)?);
        }
        Ok(())
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], outbox: &mut Outbox) -> Result<(), Fault> {
        match (self.phase, numbers) {
            (Phase::Moving { seat }, [asked, cards @ ..])
                if *asked as usize != self.settings.seats =>
            {
                self.ask(seat, *asked, cards)?;
            }
            (Phase::Moving { seat }, _) => {
                let right = self.judge(numbers)?;
                self.turn_order.guessed(seat, right);
                self.announce_exit(seat, ExitReason::Guessed, outbox);
            }
            (Phase::Answering { asker, seat }, _) => {
                let card = check_reveal(numbers, &self.options, |card| card.to_string())?;
                self.answer(asker, seat, card, outbox);
            }
            (Phase::Forced { seat }, _) => {
                let right = self.judge(numbers)?;
                self.turn_order.was_forced(seat, right);
                self.phase = Phase::BetweenRounds;
            }
            (Phase::BetweenRounds | Phase::Over, _) => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        self.turn_order.forfeit(seat);
        match self.phase {
            Phase::Answering { .. } => {}
            // Do not reveal the hand, since that would favour the seats that have yet to guess.
            Phase::Forced { .. } => self.phase = Phase::BetweenRounds,
            _ => self.announce_exit(seat, ExitReason::Forfeit, outbox),
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let (outcome, end) = self.turn_order.end(self.hand(self.settings.seats));
        outbox.send_value(self.turn_order.finishers(), || Message::GameEnd(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let cards = list(numbers.iter().skip(1));
        match (self.phase, numbers.first()) {
            (Phase::Answering { .. }, _) => {
                describe_reveal(numbers, in_public, |card| card.to_string())
            }
            (Phase::Forced { .. }, _) if in_public => "has to guess".to_owned(),
            (Phase::Forced { .. }, _) => format!("has to guess: {cards}"),
            (_, Some(&asked)) if asked as usize != self.settings.seats => {
                format!("asks seat {asked} about {cards}")
            }
            _ if in_public => {
                let seat = if let Phase::Moving { seat } = self.phase { seat } else { 0 };
                format!("guesses and leaves, showing its hand: {}", list(self.hand(seat)))
            }
            _ => format!("guesses {cards} and leaves"),
        }
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.settings.seats, |place| self.hand(place)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each seat makes its guess in turn, the last one forced. Gives the ranks, and all that was
    /// sent before the end.
    fn guesses(hidden_cards: [u32; 4], max_rounds: u32) -> (Vec<u32>, Vec<u8>) {
        let settings = Settings { seats: 4, cards_per_player: 1, hidden: 1, max_rounds };
        let mut game = CluedoReferee::new(Arc::new(settings), &[0, 1, 2, 3, 4]);
        let mut sent = Vec::new();
        while let Some(Turn { seat, .. }) = game.next_turn() {
            game.write_request(seat, 2, &mut sent);
            let mut outbox = Outbox::default();
            game.play(seat, &[4, hidden_cards[seat]], &mut outbox).unwrap();
            outbox.drain(|_, notice| {
                if let crate::Notice::Line(line) = notice {
                    sent.extend(line);
                }
            });
        }
        (game.finish(&mut Outbox::default()).ranks, sent)
    }

    #[test]
    fn right_guesses_rank_in_order_and_forced_ones_tie_behind_them() {
        assert_eq!(guesses([5, 1, 5, 5], 9).0, [1, 4, 2, 3]);
        assert_eq!(guesses([5, 5, 5, 1], 1).0, [1, 2, 2, 4]);
        assert_eq!(guesses([1, 2, 5, 3], 9).0, [2, 2, 1, 2]);
    }

    #[test]
    fn nothing_sent_depends_on_a_guess_or_its_outcome() {
        for max_rounds in [1, 9] {
            assert_eq!(guesses([5, 5, 5, 5], max_rounds).1, guesses([2, 1, 5, 4], max_rounds).1);
        }
    }
}
