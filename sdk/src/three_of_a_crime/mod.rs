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

mod best_guess;
mod line;
mod notebook;
mod quick;
mod state;
mod view;

use std::{any::Any, mem};

#[doc(hidden)]
pub use best_guess::best_guess;
pub use dealer_protocol::three_of_a_crime::{Clue, Message};
use dealer_protocol::{
    GameEnd,
    three_of_a_crime::{Guess, NAME},
};
pub use notebook::Notebook;
pub use state::State;
pub use view::View;

use crate::{
    Error, Name, Profile, Session,
    session::{Driver, Output, Seated, parse, started},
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
        if let Some(view) = &mut self.view
            && let Some(id) = view.read_request(line)
        {
            return Output::Line(output).reply(id, view.notes(), Guess::new(self.bot.guess(view)));
        }
        self.handle(&mut parse(line)?, Output::Line(output))
    }

    fn takes_values(&self) -> bool {
        true
    }

    fn receive_value(&mut self, message: &mut dyn Any, reply: &mut dyn Any) -> Option<()> {
        self.handle(message.downcast_mut()?, Output::Value(reply)).ok()
    }
}

impl<B: Bot> Seated<B, View> {
    /// Only `game_start` is moved out of `message`. The dealer may use any other message again.
    fn handle(&mut self, message: &mut Message, output: Output) -> Result<(), Error> {
        let Self { bot, view } = self;
        if let Message::GameStart(_) | Message::Unknown = message {
            if let Message::GameStart(start) = mem::replace(message, Message::Unknown) {
                bot.game_start(view.insert(View::new(start)));
            }
            return Ok(());
        }
        if let Some(view) = view {
            view.observe(message);
        }
        match message {
            Message::MakeGuess(request) => {
                let view = started(view)?;
                output.reply(request.id, view.notes(), Guess::new(bot.guess(view)))?;
            }
            Message::GameEnd(end) => bot.game_end(started(view)?, end),
            _ => {}
        }
        Ok(())
    }
}
