//! The messages and faults of Three of a Crime.

use std::{any::Any, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, text::list};
use dealer_protocol::{
    ExitReason, PlayerExit, Seating,
    three_of_a_crime::{Clue, GameStart, Guess, MakeGuess, Message},
};
use dealer_sdk::rules::crime::{Game, Illegal};

use super::{Settings, request::Request};
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    cards::{
        end,
        moves::{Text, find_name, repeated, wrong_guess_length},
        turn,
    },
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
    seed::SeededRng,
};

#[derive(Clone)]
pub struct CrimeReferee {
    settings: Arc<Settings>,
    game: Game,
    pile: SeededRng,
    /// The next request as a value, which holds every card drawn and every wrong guess.
    facts: MakeGuess,
    /// The same request as JSON.
    request: Request,
}

impl CrimeReferee {
    pub fn new(settings: Arc<Settings>, solution: u32, pile: SeededRng) -> Self {
        Self {
            game: Game::new(settings.deck(), solution, settings.seats, settings.max_rounds),
            pile,
            facts: MakeGuess::new(
                0,
                0,
                settings.suspects.clone(),
                settings.match_length,
                Vec::new(),
                Vec::new(),
            ),
            request: Request::new(&settings.suspects, settings.match_length),
            settings,
        }
    }

    fn fault(&self, illegal: Illegal, numbers: &[u32]) -> Fault {
        let Settings { suspects, match_length, .. } = &*self.settings;
        match illegal {
            Illegal::UnknownSuspect(suspect) => {
                Fault::illegal("unknown card", format!("there is no suspect {suspect}"))
            }
            Illegal::RepeatedSuspect(suspect) => {
                repeated(&format!("`{}`", suspects[suspect as usize]))
            }
            Illegal::GuessLength => wrong_guess_length(numbers.len(), *match_length, "suspect"),
        }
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
        if let Some(card) = self.game.advance(|bound| self.pile.below(bound)) {
            let clue = self.game.clue(card, &self.settings.suspects);
            self.request.add_card(&clue);
            self.facts.cards.push(clue);
            self.facts.round = self.game.turn_order.round();
        }
        turns.extend(turn(&self.game.turn_order, self.game.guesser));
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        self.request.write(id, self.game.turn_order.round(), line);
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
        Some(self.game.visit_moves(visit))
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], _: &mut Outbox) -> Result<(), Fault> {
        if let Some(guess) =
            self.game.play(numbers).map_err(|illegal| self.fault(illegal, numbers))?
        {
            let suspects = self.settings.names_on(guess);
            self.request.add_guess(&suspects);
            self.facts.previous_guesses.push(suspects);
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        self.game.forfeit(seat);
        let exit = PlayerExit::new(self.game.turn_order.round(), seat, ExitReason::Forfeit, None);
        outbox.send_value(self.game.turn_order.playing(), || Message::PlayerExit(exit.clone()));
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let (outcome, end) = end(&self.game.turn_order, self.settings.names_on(self.game.solution));
        outbox.send_value(self.game.turn_order.finishers(), || Message::GameEnd(end.clone()));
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
            self.settings.names_on(if place == self.settings.seats {
                self.game.solution
            } else {
                0
            })
        }))
    }
}
