//! The messages and faults of Generalized Clue.

use std::{any::Any, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, PlayerExit, Reveal, Seating,
    cluedo::{Answer, Card, GameStart, Guess, MakeMove, Message, Move, OtherQuestion, Question},
};
use dealer_sdk::rules::{
    TurnOrder,
    cluedo::{Event, Game, Illegal, Phase},
};
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    cards::{
        end,
        moves::{describe_reveal, repeated, wrong_guess_length, wrong_reveal},
        turn,
    },
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
};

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
    game: Game,
}

impl CluedoReferee {
    pub fn new(settings: Arc<Settings>, owners: &[u32]) -> Self {
        let turn_order = TurnOrder::new(settings.seats, settings.max_rounds);
        Self { game: Game::new(owners.to_vec(), turn_order), settings }
    }

    /// `numbers` is the move, which only the fault for a wrongly shown card needs.
    fn fault(&self, illegal: Illegal, numbers: &[u32]) -> Fault {
        let wrong_seat = |cause, number, detail| {
            let opponents = self.game.seat().into_iter().flat_map(|seat| self.game.opponents(seat));
            Fault::illegal(cause, format!("it asked seat {number}, {detail}"))
                .with_fix(format!("ask one of `opponents`: {}", list(opponents)))
        };
        match illegal {
            Illegal::UnknownCard(number) => {
                Fault::illegal("unknown card", format!("there is no card {number}"))
                    .with_fix(format!("the cards are the numbers 1 to {}", self.game.deck().len()))
            }
            Illegal::RepeatedCard(card) => repeated(&format!("card {card}")),
            Illegal::UnknownSeat(number) => {
                wrong_seat("unknown seat", number, "which does not exist")
            }
            Illegal::OwnSeat(number) => wrong_seat("asked itself", number, "which is its own"),
            Illegal::SeatThatLeft(number) => {
                wrong_seat("asked a seat that left", number, "which has left the game")
            }
            Illegal::EmptyQuestion => Fault::illegal("empty question", "it asked about no cards")
                .with_fix("list at least one card, or guess"),
            Illegal::NotAGuess => Fault::illegal("not a guess", "the move is not a guess"),
            Illegal::GuessLength(cards) => wrong_guess_length(cards, self.settings.hidden, "card"),
            Illegal::WrongReveal => {
                wrong_reveal(numbers, &self.game.options, |card| card.to_string())
            }
        }
    }

    fn check_opponent(&self, seat: usize, number: i64) -> Result<usize, Fault> {
        self.game.opponent(seat, number).map_err(|illegal| self.fault(illegal, &[]))
    }

    fn answer(&self, asker: usize, asked: usize, card: Option<Card>, outbox: &mut Outbox) {
        let (round, cards) = (self.game.turn_order.round(), || self.game.asked_about.clone());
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
        let bystanders =
            self.game.turn_order.playing().filter(|&seat| seat != asker && seat != asked);
        outbox.send_value(bystanders, || notice(None));
        if !self.game.turn_order.is_playing(asked) {
            self.announce_exit(asked, ExitReason::Forfeit, outbox);
        } else if outbox.sends_values_to(asked) {
            outbox.send_value([asked], || notice(card));
        } else {
            outbox.send([asked], &WithCard { notice: &notice(None), card });
        }
    }

    fn announce_exit(&self, seat: usize, reason: ExitReason, outbox: &mut Outbox) {
        let exit =
            PlayerExit::new(self.game.turn_order.round(), seat, reason, Some(self.game.hand(seat)));
        outbox.send_value(self.game.turn_order.playing(), || Message::PlayerExit(exit.clone()));
    }

    fn request(&self, id: u32) -> Message {
        let round = self.game.turn_order.round();
        match self.game.phase {
            Phase::Moving { seat } => {
                Message::MakeMove(MakeMove::new(id, round, self.game.opponents(seat)))
            }
            Phase::Answering { asker, .. } => {
                let (cards, options) = (self.game.asked_about.clone(), self.game.options.clone());
                Message::Question(Question::new(id, round, asker, cards, options))
            }
            _ => Message::ForcedGuess(wire::Turn::new(id, round)),
        }
    }

    fn next_turn(&mut self) -> Option<Turn> {
        let seat = self.game.advance();
        turn(&self.game.turn_order, seat)
    }
}

impl Referee for CluedoReferee {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        let &Settings { hidden, cards_per_player, .. } = &*self.settings;
        outbox.send_value([seating.seat], || {
            let (cards, hand) = (self.game.deck().len() as u32, self.game.hand(seating.seat));
            Message::GameStart(
                GameStart::new(seating, cards, hidden, cards_per_player, hand)
                    .with_sides(sides.clone()),
            )
        });
    }

    fn is_response(&self) -> bool {
        matches!(self.game.phase, Phase::Answering { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.game.options)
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
        match self.game.phase {
            Phase::Moving { .. } => self.read_value(&ask_for::<Move>(ask, request)?, numbers),
            Phase::Answering { .. } => {
                self.read_value(&ask_for::<Reveal<Card>>(ask, request)?, numbers)
            }
            _ => self.read_value(&ask_for::<Guess>(ask, request)?, numbers),
        }
    }

    fn read_value(&self, reply: &dyn Any, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let (head, cards) = match self.game.phase {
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

    /// Visits the guesses first, and then the questions from the shortest to the longest.
    fn visit_legal_moves(&self, _seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        Some(match self.game.visit_guesses_and_reveals(visit) {
            ControlFlow::Continue(()) => self.game.visit_questions(self.game.deck().len(), visit),
            stopped => stopped,
        })
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        const GUESS: &str = r#"{"id":…,"guess":[1,2,3]}"#;
        const MOVE: &str = r#"{"id":…,"ask":1,"cards":[4,5]} or {"id":…,"guess":[1,2,3]}"#;
        let (head, cards) = match self.game.phase {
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
            numbers.push(self.game.card(card).map_err(|illegal| self.fault(illegal, &[]))?);
        }
        Ok(())
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], outbox: &mut Outbox) -> Result<(), Fault> {
        match self.game.play(numbers).map_err(|illegal| self.fault(illegal, numbers))? {
            Some(Event::Answered { asker, asked, card }) => self.answer(asker, asked, card, outbox),
            Some(Event::Left(seat)) => self.announce_exit(seat, ExitReason::Guessed, outbox),
            None => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        let phase = self.game.phase;
        self.game.forfeit(seat);
        match phase {
            Phase::Answering { .. } => {}
            // Do not reveal the hand, since that would favour the seats that have yet to guess.
            Phase::Forced { .. } => {}
            _ => self.announce_exit(seat, ExitReason::Forfeit, outbox),
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let (outcome, end) = end(&self.game.turn_order, self.game.hand(self.settings.seats));
        outbox.send_value(self.game.turn_order.finishers(), || Message::GameEnd(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let cards = list(numbers.iter().skip(1));
        match (self.game.phase, numbers.first()) {
            (Phase::Answering { .. }, _) => {
                describe_reveal(numbers, in_public, |card| card.to_string())
            }
            (Phase::Forced { .. }, _) if in_public => "has to guess".to_owned(),
            (Phase::Forced { .. }, _) => format!("has to guess: {cards}"),
            (_, Some(&asked)) if asked as usize != self.settings.seats => {
                format!("asks seat {asked} about {cards}")
            }
            _ if in_public => {
                let seat = if let Phase::Moving { seat } = self.game.phase { seat } else { 0 };
                format!("guesses and leaves, showing its hand: {}", list(self.game.hand(seat)))
            }
            _ => format!("guesses {cards} and leaves"),
        }
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.settings.seats, |place| self.game.hand(place)))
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
