//! Bots for Deduction: Clue without the board. The [crate's front page](crate) shows a complete
//! bot.

mod notebook;
mod round;
mod view;

use std::{any::Any, mem};

pub use dealer_protocol::deduction::{Accusation, CheckAccusation, Deck, Message};
use dealer_protocol::{GameEnd, Reveal, deduction::NAME};
pub use notebook::Notebook;
pub use round::Round;
pub use view::View;

use crate::{
    Error, Name, Profile, Session,
    session::{Driver, Seated, card_to_show, parse, reply, started},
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
        match self.handle(&mut parse(line)?)? {
            Some((id, Answer::Named(accusation))) => reply(output, id, accusation),
            Some((id, Answer::Shown(card))) => reply(output, id, Reveal::new(card)),
            None => Ok(()),
        }
    }

    fn takes_values(&self) -> bool {
        true
    }

    fn receive_value(&mut self, message: &mut dyn Any, reply: &mut dyn Any) -> Option<()> {
        match self.handle(message.downcast_mut()?).ok()? {
            Some((_, Answer::Named(accusation))) => *reply.downcast_mut()? = Some(accusation),
            Some((_, Answer::Shown(card))) => *reply.downcast_mut()? = card,
            None => {}
        }
        Some(())
    }
}

enum Answer {
    Named(Accusation),
    Shown(Option<Name>),
}

impl<B: Bot> Seated<B, View> {
    /// For a request, gives its id and the answer.
    #[inline(always)]
    fn handle(&mut self, message: &mut Message) -> Result<Option<(u32, Answer)>, Error> {
        let Self { bot, view } = self;
        if let Message::GameStart(_) | Message::Unknown = message {
            if let Message::GameStart(start) = mem::replace(message, Message::Unknown) {
                bot.game_start(view.insert(View::new(start)));
            }
            return Ok(None);
        }
        let view = started(view)?;
        view.observe(message);
        Ok(match message {
            Message::MakeAccusation(turn) => Some((turn.id, Answer::Named(bot.accuse(view)))),
            Message::ForcedGuess(turn) => Some((turn.id, Answer::Named(bot.forced_guess(view)))),
            Message::CheckAccusation(request) => {
                let card = card_to_show(&request.options, || bot.show(view, request));
                Some((request.id, Answer::Shown(card)))
            }
            Message::Refuted(_) | Message::OtherAccusation(_) => {
                view.history().last().inspect(|round| bot.round_end(view, round));
                None
            }
            Message::GameEnd(end) => {
                bot.game_end(view, end);
                None
            }
            _ => None,
        })
    }
}
