//! Bots for Deduction: Clue without the board. The [crate's front page](crate) shows a complete
//! bot.

mod notebook;
mod round;
mod state;
mod view;

use std::{any::Any, mem};

pub use dealer_protocol::deduction::{Accusation, CheckAccusation, Deck, Message};
use dealer_protocol::{GameEnd, Reveal, deduction::NAME};
pub use notebook::Notebook;
pub use round::Round;
pub(crate) use state::Request;
pub use state::{Action, State};
pub use view::View;

use crate::{
    Error, Name, Profile, Session,
    session::{Driver, Output, Seated, card_to_show, parse, started},
};

/// A player of Deduction. One value plays many games, one at a time.
#[allow(unused_variables)]
pub trait Bot {
    /// It is your turn: name a person, a weapon and a location.
    fn accuse(&mut self, view: &View) -> Accusation;

    /// Choose which of `request.options` to show. There are always at least two.
    /// By default, any.
    fn show(&mut self, view: &View, request: &CheckAccusation) -> Name {
        view.rng().pick(&request.options)
    }

    /// The rounds are used up: name the solution. By default, this calls `accuse`.
    fn forced_guess(&mut self, view: &View) -> Accusation {
        self.accuse(view)
    }

    /// The name and colour to display.
    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// A game begins: forget the last one.
    fn game_start(&mut self, view: &View) {}

    /// An accusation, yours or another's, has been answered. The view already includes it.
    fn round_end(&mut self, view: &View, round: &Round) {}

    /// The game is over.
    fn game_end(&mut self, view: &View, end: &GameEnd<Accusation>) {}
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
        let view = started(view)?;
        view.observe(message);
        match message {
            Message::MakeAccusation(turn) => {
                output.reply(turn.id, view.notes(), bot.accuse(view))?
            }
            Message::ForcedGuess(turn) => {
                output.reply(turn.id, view.notes(), bot.forced_guess(view))?
            }
            Message::CheckAccusation(request) => {
                let card = card_to_show(&request.options, || bot.show(view, request));
                output.reply(request.id, view.notes(), Reveal::new(card))?;
            }
            Message::Refuted(_) | Message::OtherAccusation(_) => {
                if let Some(round) = view.history().last() {
                    bot.round_end(view, round);
                }
            }
            Message::GameEnd(end) => bot.game_end(view, end),
            _ => {}
        }
        Ok(())
    }
}
