//! One game of Three of a Crime.

use std::collections::BTreeSet;

use dealer_protocol::{
    ExitReason, Name, PlayerExit, Seating,
    three_of_a_crime::{Clue, GameStart, Guess, Message},
};

use super::{Settings, request::Request};
use crate::{
    fault::Fault,
    games::{
        Mail, Outcome, Referee, Turn,
        reply::{Text, check_guess_length, find_name, parse_reply, repeated},
        rota::Rota,
    },
    seed::Dice,
    text::list,
};

pub struct Lineup<'a> {
    settings: &'a Settings,
    solution: u32,
    pile: Dice,
    /// The solution and every card drawn.
    taken: BTreeSet<u32>,
    last_clue: Option<Clue>,
    request: Request,
    rota: Rota,
    guesser: Option<usize>,
    solved: bool,
}

impl<'a> Lineup<'a> {
    pub fn new(settings: &'a Settings, solution: u32, pile: Dice) -> Self {
        Self {
            settings,
            solution,
            pile,
            taken: BTreeSet::from([solution]),
            last_clue: None,
            request: Request::new(&settings.suspects, settings.match_length),
            rota: Rota::new(settings.seats, settings.max_rounds.min(settings.drawable)),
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
        self.request
            .add_card(self.last_clue.insert(Clue::new(self.settings.names_on(card), matches)));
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
}

impl Referee for Lineup<'_> {
    fn start(&self, seating: Seating, mail: &mut Mail) {
        let Settings { suspects, match_length, .. } = self.settings;
        let start = GameStart::new(seating, suspects.clone(), *match_length);
        mail.send([seating.seat], &Message::GameStart(start));
    }

    fn next_turn(&mut self) -> Option<Turn> {
        if self.guesser.is_none() && !self.solved {
            self.guesser = Some(self.rota.next_round()?);
            self.draw();
        }
        Some(self.rota.turn(self.guesser?))
    }

    fn write_request(&self, id: u32, line: &mut Vec<u8>) {
        self.request.write(id, self.rota.round(), line);
    }

    fn read(&self, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let guess: Guess<Text> = parse_reply(reply, r#"{"id":…,"suspects":["…","…","…"]}"#)?;
        for Text(suspect) in guess.suspects {
            numbers.push(find_name(&self.settings.suspects, &suspect, "suspect")?);
        }
        Ok(())
    }

    fn play(&mut self, numbers: &[u32], _: &mut Mail) -> Result<(), Fault> {
        let guess = self.check_guess(numbers)?;
        let Some(seat) = self.guesser.take() else { return Ok(()) };
        self.solved = guess == self.solution;
        if self.solved {
            self.rota.guessed(seat, true);
        } else {
            self.request.add_guess(&self.settings.names_on(guess));
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, mail: &mut Mail) {
        self.rota.forfeit(seat);
        self.guesser = None;
        let exit = PlayerExit::new(self.rota.round(), seat, ExitReason::Forfeit, None);
        mail.send(self.rota.playing(), &Message::PlayerExit(exit));
    }

    fn finish(&self, mail: &mut Mail) -> Outcome {
        let (outcome, end) = self.rota.end(self.settings.names_on(self.solution));
        mail.send(self.rota.finishers(), &Message::GameEnd(end));
        outcome
    }

    fn describe(&self, numbers: &[u32], _in_public: bool) -> String {
        let guess = list(numbers.iter().filter_map(|&n| self.settings.suspects.get(n as usize)));
        let Some(Clue { suspects, match_count, .. }) = &self.last_clue else { return guess };
        format!("draws {} ({match_count} in the solution) and guesses {guess}", list(suspects))
    }

    fn cards_of(&self, seat: Option<usize>) -> Vec<String> {
        let card = if seat.is_none() { self.solution } else { 0 };
        self.settings.names_on(card).iter().map(Name::to_string).collect()
    }
}
