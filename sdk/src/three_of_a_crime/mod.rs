//! Bots for Three of a Crime.
//!
//! ```no_run
//! use dealer_sdk::{Name, three_of_a_crime::{self, Bot, View}};
//!
//! struct Guesser;
//!
//! impl Bot for Guesser {
//!     fn guess(&mut self, view: &View) -> Vec<Name> {
//!         view.rng().sample(view.suspects(), view.match_length())
//!     }
//! }
//!
//! three_of_a_crime::run(Guesser);
//! ```

mod line;
mod notebook;
mod quick;
mod view;

pub use dealer_protocol::three_of_a_crime::{Clue, Message};
use dealer_protocol::{
    GameEnd,
    three_of_a_crime::{Guess, NAME},
};
pub use notebook::Notebook;
pub use view::View;

use crate::{
    Error, Name, Profile, Session,
    session::{Driver, Seated, parse, reply, started},
};

/// A player of Three of a Crime. One value plays many games, one at a time.
#[allow(unused_variables)]
pub trait Bot {
    /// It is your turn: name `view.match_length()` distinct suspects.
    fn guess(&mut self, view: &View) -> Vec<Name>;

    /// The name and colour to display.
    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// A game begins: forget the last one.
    fn game_start(&mut self, view: &View) {}

    /// The game is over.
    fn game_end(&mut self, view: &View, end: &GameEnd<Vec<Name>>) {}
}

/// Plays over stdin and stdout until the dealer is done.
pub fn run(bot: impl Bot + 'static) {
    session(bot).run();
}

/// Wraps `bot` in a [`Session`], which handles the dealer's messages line by line.
pub fn session(bot: impl Bot + 'static) -> Session {
    Session::new(Seated { bot, view: None })
}

impl<B: Bot> Driver for Seated<B, View> {
    fn game(&self) -> &'static str {
        NAME
    }

    fn profile(&self) -> Profile {
        self.bot.profile()
    }

    fn receive(&mut self, line: &str, output: &mut Vec<u8>) -> Result<(), Error> {
        let Self { bot, view } = self;
        if let Some(view) = view
            && let Some(id) = view.read_request(line)
        {
            return reply(output, id, Guess::new(bot.guess(view)));
        }
        match parse(line)? {
            Message::GameStart(start) => bot.game_start(view.insert(View::new(start))),
            Message::MakeGuess(request) => {
                let (view, id) = (started(view)?, request.id);
                view.take_request(request);
                reply(output, id, Guess::new(bot.guess(view)))?;
            }
            Message::GameEnd(end) => bot.game_end(started(view)?, &end),
            _ => {}
        }
        Ok(())
    }
}
