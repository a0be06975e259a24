//! Write a bot for a game that has its own referee. Messages are JSON values.
//!
//! ```no_run
//! use dealer_sdk::{Value, any_game::{self, Bot, View}};
//!
//! struct First;
//!
//! impl Bot for First {
//!     fn choose_move(&mut self, _view: &View, request: &Value) -> Value {
//!         request["legal"][0].clone()
//!     }
//! }
//!
//! fn main() {
//!     any_game::run(First);
//! }
//! ```

use serde::Serialize;
use serde_json::Value;

use crate::{
    Profile, Rng,
    session::{self, Driver, Error, Seated, Session},
};

/// All that a seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: Value,
    notices: Vec<Value>,
    rng: Rng,
}

impl View {
    /// Your seat, from 0.
    pub fn seat(&self) -> usize {
        self.start["seat"].as_u64().unwrap_or(0) as usize
    }

    /// How many seats there are.
    pub fn players(&self) -> usize {
        self.start["players"].as_u64().unwrap_or(0) as usize
    }

    /// The whole of `game_start`, with the game's own fields.
    pub fn start(&self) -> &Value {
        &self.start
    }

    /// The notices since then, oldest first.
    pub fn notices(&self) -> &[Value] {
        &self.notices
    }

    /// Random choices that repeat when the run does.
    pub fn rng(&self) -> &Rng {
        &self.rng
    }
}

/// A player. One value plays many games, one at a time.
pub trait Bot {
    /// It is your turn: give a move. Most games list the moves in `request["legal"]`.
    fn choose_move(&mut self, view: &View, request: &Value) -> Value;

    /// How it introduces itself.
    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// A game begins: forget the last one.
    fn game_start(&mut self, _view: &View) {}

    /// Something has happened. The last notice of a game is `game_end`.
    fn notice(&mut self, _view: &View, _notice: &Value) {}
}

/// Plays over stdin and stdout until the dealer is done.
pub fn run(bot: impl Bot + 'static) {
    session(bot).run();
}

/// The bot, ready to be sent lines.
pub fn session(bot: impl Bot + 'static) -> Session {
    Session::new(Seated { bot: AnyGame(bot), view: None::<View> })
}

/// Keeps this [`Driver`] apart from those of the built-in games.
struct AnyGame<B>(B);

impl<B: Bot> Driver for Seated<AnyGame<B>, View> {
    fn game(&self) -> &'static str {
        session::ANY_GAME
    }

    fn profile(&self) -> Profile {
        self.bot.0.profile()
    }

    fn receive(&mut self, line: &str, output: &mut Vec<u8>) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Body {
            r#move: Value,
        }

        let (message, bot): (Value, _) = (session::parse(line)?, &mut self.bot.0);
        if message["type"] == "game_start" {
            let rng = Rng::new(message["seed"].as_u64().unwrap_or(0));
            bot.game_start(self.view.insert(View { start: message, notices: Vec::new(), rng }));
            return Ok(());
        }
        let view = session::started(&mut self.view)?;
        if let Some(id) = message["id"].as_u64() {
            return session::reply(
                output,
                id as u32,
                Body { r#move: bot.choose_move(view, &message) },
            );
        }
        view.notices.push(message);
        view.notices.last().into_iter().for_each(|notice| bot.notice(view, notice));
        Ok(())
    }
}
