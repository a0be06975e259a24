//! One game of Three of a Crime.

use std::{any::Any, collections::BTreeSet, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, text::list};
use dealer_protocol::{
    ExitReason, PlayerExit, Seating,
    three_of_a_crime::{Clue, GameStart, Guess, MakeGuess, Message},
};

use super::{Settings, request::Request};
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    cards::{
        moves::{Text, check_guess_length, find_name, repeated},
        turn_order::TurnOrder,
    },
    combinations::visit_combinations,
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
    seed::SeededRng,
};

#[derive(Clone)]
pub struct CrimeReferee {
    settings: Arc<Settings>,
    solution: u32,
    pile: SeededRng,
    /// The solution and every card drawn.
    taken: BTreeSet<u32>,
    /// The next request as a value, which holds every card drawn and every wrong guess.
    facts: MakeGuess,
    /// The same request as JSON.
    request: Request,
    turn_order: TurnOrder,
    guesser: Option<usize>,
    solved: bool,
}

impl CrimeReferee {
    pub fn new(settings: Arc<Settings>, solution: u32, pile: SeededRng) -> Self {
        Self {
            solution,
            pile,
            taken: BTreeSet::from([solution]),
            facts: MakeGuess::new(
                0,
                0,
                settings.suspects.clone(),
                settings.match_length,
                Vec::new(),
                Vec::new(),
            ),
            request: Request::new(&settings.suspects, settings.match_length),
            turn_order: TurnOrder::new(settings.seats, settings.max_rounds.min(settings.drawable)),
            settings,
            guesser: None,
            solved: false,
        }
    }

    fn draw(&mut self) {
        let card = loop {
            let card = self.settings.random_card(&mut self.pile);
            if self.taken.insert(card) {
                break card;
            }
        };
        let matches = (card & self.solution).count_ones() as usize;
        let clue = Clue::new(self.settings.names_on(card), matches);
        self.request.add_card(&clue);
        self.facts.cards.push(clue);
        self.facts.round = self.turn_order.round();
    }

    fn check_guess(&self, numbers: &[u32]) -> Result<u32, Fault> {
        let mut card = 0u32;
        for &suspect in numbers {
            let Some(name) = self.settings.suspects.get(suspect as usize) else {
                return Err(Fault::illegal(
                    "unknown card",
                    format!("there is no suspect {suspect}"),
                ));
            };
            if card >> suspect & 1 == 1 {
                return Err(repeated(&format!("`{name}`")));
            }
            card |= 1 << suspect;
        }
        check_guess_length(numbers, self.settings.match_length, "suspect")?;
        Ok(card)
    }

    fn next_turn(&mut self) -> Option<Turn> {
        if self.guesser.is_none() && !self.solved {
            self.guesser = Some(self.turn_order.next_round()?);
            self.draw();
        }
        Some(self.turn_order.turn(self.guesser?))
    }
}

impl Referee for CrimeReferee {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        let Settings { suspects, match_length, .. } = &*self.settings;
        outbox.send_value([seating.seat], || {
            Message::GameStart(
                GameStart::new(seating, suspects.clone(), *match_length).with_sides(sides.clone()),
            )
        });
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        turns.extend(self.next_turn());
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        self.request.write(id, self.turn_order.round(), line);
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let guess: Guess<Text> = parse_reply(reply, r#"{"id":…,"suspects":["…","…","…"]}"#)?;
        for Text(suspect) in guess.suspects {
            numbers.push(find_name(&self.settings.suspects, &suspect, "suspect")?);
        }
        Ok(())
    }

    fn ask_directly(&mut self, ask: DirectAsk, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        // The facts are lent to the bot, since copying them for each request would take most of the time.
        let empty = MakeGuess::new(0, 0, Vec::new(), 0, Vec::new(), Vec::new());
        let mut request = Message::MakeGuess(std::mem::replace(&mut self.facts, empty));
        let guess = ask_for::<Guess>(ask, &mut request);
        if let Message::MakeGuess(facts) = request {
            self.facts = facts;
        }
        self.read_value(&guess?, numbers)
    }

    fn read_value(&self, reply: &dyn Any, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        for suspect in &downcast_reply::<Guess>(reply)?.suspects {
            numbers.push(find_name(&self.settings.suspects, suspect, "suspect")?);
        }
        Ok(())
    }

    fn visit_legal_moves(&self, _seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        let Settings { suspects, match_length, .. } = &*self.settings;
        Some(visit_combinations(&mut Vec::new(), 0..suspects.len() as u32, *match_length, visit))
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], _: &mut Outbox) -> Result<(), Fault> {
        let guess = self.check_guess(numbers)?;
        let Some(seat) = self.guesser.take() else { return Ok(()) };
        self.solved = guess == self.solution;
        if self.solved {
            self.turn_order.guessed(seat, true);
        } else {
            let suspects = self.settings.names_on(guess);
            self.request.add_guess(&suspects);
            self.facts.previous_guesses.push(suspects);
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        self.turn_order.forfeit(seat);
        self.guesser = None;
        let exit = PlayerExit::new(self.turn_order.round(), seat, ExitReason::Forfeit, None);
        outbox.send_value(self.turn_order.playing(), || Message::PlayerExit(exit.clone()));
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let (outcome, end) = self.turn_order.end(self.settings.names_on(self.solution));
        outbox.send_value(self.turn_order.finishers(), || Message::GameEnd(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], _in_public: bool) -> String {
        let guess = list(numbers.iter().filter_map(|&n| self.settings.suspects.get(n as usize)));
        let Some(Clue { suspects, match_count, .. }) = self.facts.cards.last() else {
            return guess;
        };
        format!("draws {} ({match_count} in the solution) and guesses {guess}", list(suspects))
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.settings.seats, |place| {
            self.settings.names_on(if place == self.settings.seats { self.solution } else { 0 })
        }))
    }
}
