//! Write a referee, for `dealer --game`: implement one trait, call one function.
//!
//! ```no_run
//! use dealer_sdk::{Rng, json, referee::{self, Description, Move, NewGame, Referee, Step}};
//!
//! struct GuessTheDie(u64);
//!
//! impl Referee for GuessTheDie {
//!     fn describe() -> Description {
//!         Description::new("guess-the-die", 1..=1)
//!     }
//!
//!     fn new_game(_game: &NewGame, rng: Rng) -> Result<(Self, Step), String> {
//!         let step = Step::default().ask(0, json!({"type": "guess"}), 1..=6);
//!         Ok((Self(1 + rng.below(6) as u64), step))
//!     }
//!
//!     fn moves(&mut self, moves: &[Move]) -> Step {
//!         Step::default().end([f64::from(moves[0].value == self.0)])
//!     }
//!
//!     fn points(&self) -> Vec<f64> {
//!         vec![0.0]
//!     }
//! }
//!
//! fn main() {
//!     referee::run::<GuessTheDie>();
//! }
//! ```

use std::{
    error::Error,
    io::{self, BufRead, Write},
};

use dealer_protocol::referee::Request;
pub use dealer_protocol::referee::{Description, Move, NewGame, Step};

use crate::Rng;

/// One game in progress. The same seed and moves must always give the same steps.
pub trait Referee: Sized {
    /// The game's name, seats and rules.
    fn describe() -> Description;

    /// Begins a game, and gives its first step, or says why the settings will not do. All chance
    /// must come from `rng`.
    fn new_game(game: &NewGame, rng: Rng) -> Result<(Self, Step), String>;

    /// Takes a move from each seat that was asked, in seat order. To refuse one, change nothing and
    /// answer with [`Step::illegal`].
    fn moves(&mut self, moves: &[Move]) -> Step;

    /// Each seat's points if the game is cut short now, at a round limit that
    /// [`Description::with_max_rounds`] or the organiser has set.
    fn points(&self) -> Vec<f64>;
}

/// Judges games over stdin and stdout until the input ends. If a line cannot be handled, says why on
/// stderr and exits with status 1.
pub fn run<Game: Referee>() {
    if let Err(error) = converse::<Game>() {
        eprintln!("error: {error}");
        eprintln!("This program is a referee. Try it with: dealer check-referee PROGRAM");
        std::process::exit(1);
    }
}

fn converse<Game: Referee>() -> Result<(), Box<dyn Error>> {
    let (mut input, mut line, mut output) = (io::stdin().lock(), String::new(), Vec::new());
    let mut game = None::<Game>;
    while input.read_line(&mut line)? > 0 {
        match (serde_json::from_str(&line)?, &mut game) {
            (Request::Hello { .. }, _) => serde_json::to_writer(&mut output, &Game::describe())?,
            (Request::NewGame(settings), _) => {
                let seed = u128::from_str_radix(&settings.seed, 16)?;
                let mut step = Step::default();
                match Game::new_game(&settings, Rng::new((seed ^ (seed >> 64)) as u64)) {
                    Ok((new, first)) => (game, step) = (Some(new), first),
                    Err(why) => step.error = Some(why),
                }
                serde_json::to_writer(&mut output, &step)?;
            }
            (Request::Moves { moves }, Some(game)) => {
                serde_json::to_writer(&mut output, &game.moves(&moves))?
            }
            (Request::Stop, Some(game)) => {
                serde_json::to_writer(&mut output, &Step::default().end(game.points()))?
            }
            _ => return Err("a message came before new_game".into()),
        }
        output.push(b'\n');
        let mut stdout = io::stdout().lock();
        stdout.write_all(&output)?;
        stdout.flush()?;
        line.clear();
        output.clear();
    }
    Ok(())
}
