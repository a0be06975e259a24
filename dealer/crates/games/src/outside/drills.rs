//! A stand-in for a game whose rules are not known.

use std::sync::Arc;

use dealer_common::{Result, bad_input};

use crate::{
    Game, Rules, Setup,
    drills::{ANY_TYPE, Drills, SentAs, Situation},
};

/// A game of which only the name is known. That is enough to greet a bot and to feed it a recording.
pub struct AnyGame(pub String);

impl AnyGame {
    /// The game whose starters play every game that has a referee.
    pub fn for_starters() -> Self {
        Self("any-game".to_owned())
    }
}

impl Game for AnyGame {
    fn name(&self) -> &str {
        &self.0
    }

    fn summary(&self) -> &str {
        ""
    }

    fn set_up(&self, _: usize, _: &Rules, _: Option<u32>) -> Result<Arc<dyn Setup>> {
        Err(bad_input!("{} cannot be played without its referee; pass --game", self.0))
    }
}

impl Drills for AnyGame {
    fn situations(&self) -> Vec<Situation> {
        vec![
            Situation::new("a turn", ANY_TYPE, SentAs::Request)
                .with("an `id`", |message| message.get("id").is_some()),
            Situation::new("the end of a game", "game_end", SentAs::Notice),
        ]
    }

    fn announces_forfeits(&self) -> bool {
        false
    }
}
