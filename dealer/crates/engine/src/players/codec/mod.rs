//! The protocols in which the dealer talks to a process.
//!
//! The rest of the dealer knows only its own JSON messages. A [`Codec`] delivers them in the form
//! that a program expects, and turns the program's answer back into a JSON reply.

mod crime_document;
mod json_document;
mod json_lines;
pub(super) mod replies;
pub mod speed_clue;

use dealer_games::{Game, SharedGame};
use dealer_process::{Clock, Connection, Program};

use self::{
    crime_document::CrimeDocument, json_document::JsonDocument, json_lines::JsonLines,
    speed_clue::SpeedClue,
};
use super::{Launcher, PlayerError};

pub trait Codec: Send {
    /// Delivers `lines`, each of which is one of the dealer's messages. If there is an `id`, the
    /// last line is the request with that id, and its reply is written to the empty `reply`.
    fn exchange(
        &mut self,
        channel: Channel,
        lines: &[u8],
        id: Option<u32>,
        reply: &mut String,
    ) -> Result<(), PlayerError>;

    /// What was last sent and received, for a fault to quote. `None` means that the dealer's own
    /// request and reply should be quoted.
    fn last_exchange(&self) -> Option<(&[u8], &[u8])> {
        None
    }

    /// Tells the program that there are no more games, if closing its input does not do that.
    fn say_goodbye(&mut self, _process: &mut Connection, _launcher: &Launcher) {}

    /// Whether the program gets the dealer's messages unchanged, with all their fields.
    fn is_verbatim(&self) -> bool {
        true
    }

    /// Whether the program talks over stdin and stdout.
    fn uses_stdio(&self) -> bool {
        true
    }

    /// What a program that [uses stdin](Self::uses_stdio) reads there for `lines`.
    fn encode(&self, lines: &[u8]) -> dealer_common::Result<Vec<u8>> {
        Ok(lines.to_vec())
    }

    /// A request with which to find out whether an unknown program speaks this protocol, if it can
    /// be recognised that way.
    fn sample_request(&self) -> Option<String> {
        None
    }

    /// Whether `reply`, given for the [sample](Self::sample_request), shows that it does.
    fn recognises(&self, _reply: &str) -> bool {
        false
    }
}

/// The process that a codec talks to, and the clock that times the exchange.
pub struct Channel<'a> {
    pub process: &'a mut Connection,
    pub launcher: &'a Launcher,
    pub clock: &'a mut Clock,
}

/// The codec of a program that stays running from game to game.
pub fn for_resident(program: &Program) -> Box<dyn Codec> {
    if program.takes_port { Box::<SpeedClue>::default() } else { Box::new(JsonLines) }
}

/// The codec of a program that is started for each request of `game`.
pub fn for_one_shot(game: &dyn Game) -> Box<dyn Codec> {
    if game.name() == dealer_protocol::three_of_a_crime::NAME {
        Box::<CrimeDocument>::default()
    } else {
        Box::<JsonDocument>::default()
    }
}

/// The game whose one-shot players can be recognised without the `oneshot:` prefix, unless the user
/// has named another game.
pub fn recognisable_game(named: Option<&SharedGame>) -> Option<SharedGame> {
    let game = named.cloned().unwrap_or_else(dealer_games::one_shot_game);
    for_one_shot(&*game).sample_request().map(|_| game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_three_of_a_crime_has_its_own_one_shot_protocol() {
        for game in dealer_games::all() {
            let is_crime = game.name() == "three-of-a-crime";
            assert_eq!(for_one_shot(&*game).is_verbatim(), !is_crime);
            assert_eq!(recognisable_game(Some(&game)).is_some(), is_crime);
        }
        assert_eq!(recognisable_game(None).unwrap().name(), "three-of-a-crime");
    }

    #[test]
    fn a_resident_uses_stdio_unless_it_takes_a_port() {
        assert!(for_resident(&Program::default()).uses_stdio());
        assert!(!for_resident(&Program { takes_port: true, ..Program::default() }).uses_stdio());
    }
}
