//! A person plays Three of a Crime.

use dealer_common::{
    Result,
    text::{count, list},
};
use dealer_protocol::three_of_a_crime::{Guess, MakeGuess, Message};
use serde_json::{Value, json};

use crate::keyboard::{
    Interpreter, Keyboard, Offer, SeatScreen, columns, ending, names_on_line, parse, several,
};

/// The height of the list of suspects.
const ROWS: usize = 8;

impl Keyboard for super::ThreeOfACrime {
    fn interpreter(&self) -> Box<dyn Interpreter> {
        Box::new(Seat(0))
    }

    fn has_secrets(&self) -> bool {
        false
    }
}

struct Seat(usize);

impl Interpreter for Seat {
    fn receive(&mut self, line: &str, screen: &mut dyn SeatScreen) -> Result<Option<Value>> {
        match parse(line)? {
            Message::GameStart(start) => {
                self.0 = start.seat;
                screen.tell(&format!(
                    "\nThree of a Crime: be the first to name the {} of {} suspects who did it.\n\
                     Each turn draws a card, and tells how many of its suspects are among them.",
                    start.match_length,
                    start.base_suspects.len(),
                ));
            }
            Message::MakeGuess(request) => return Ok(Some(json!(self.guess(&request, screen)?))),
            Message::PlayerExit(exit) => {
                screen.tell(&format!("Out of the game: {}.", screen.who(exit.seat)));
            }
            Message::GameEnd(end) => screen.tell(&ending(&end, &list(&end.solution), screen)),
            _ => {}
        }
        Ok(None)
    }
}

impl Seat {
    fn guess(&self, request: &MakeGuess, screen: &mut dyn SeatScreen) -> Result<Guess> {
        let MakeGuess { round, base_suspects, match_length, .. } = request;
        let whose = if screen.is_shared() {
            format!("{} to guess", screen.who(self.0))
        } else {
            "your turn".into()
        };
        screen.show(&format!("\nRound {round}: {whose}. The notepad:\n{}", notepad(request)))?;
        let prompt = format!("Your guess ({}): ", count(*match_length, "suspect"));
        screen.offer(Offer::some_of(base_suspects));
        loop {
            let understand = |typed: &str| names_on_line(typed, base_suspects);
            if let Some(suspects) = several(screen, &prompt, *match_length, understand)? {
                screen.tell(&format!(
                    "Round {round}: {} guessed {}",
                    screen.who(self.0),
                    list(&suspects)
                ));
                return Ok(Guess::new(suspects));
            }
        }
    }
}

fn notepad(request: &MakeGuess) -> String {
    let mut text = String::new();
    for card in &request.cards {
        text += &format!("  card {}: {} in the solution\n", list(&card.suspects), card.match_count);
    }
    for guess in &request.previous_guesses {
        text += &format!("  wrong guess: {}\n", list(guess));
    }
    let rows: Vec<String> =
        (1..).zip(&request.base_suspects).map(|(n, name)| format!("{n:>3} {name}")).collect();
    let lists: Vec<Vec<String>> = rows.chunks(ROWS).map(<[String]>::to_vec).collect();
    format!("{text}Suspects:\n{}", columns(&lists))
}
