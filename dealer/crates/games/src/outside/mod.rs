//! Games whose rules are held by another program, which is reached through a [`Link`].

mod actions;
mod drills;
mod moves;
mod referee;
mod settings;
mod step;

use dealer_common::{Error, Result};

pub use actions::Actions;
pub use drills::AnyGame;
pub use referee::OutsideReferee;
pub use settings::{Settings, deal, read_description, read_refusal, rule_infos};

/// The most bytes in one of a referee's lines.
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// The connection to a referee.
pub trait Link: Send {
    /// Sends a line that has its line end, and gives the answer.
    fn exchange(&mut self, line: &[u8]) -> Result<&[u8]>;

    /// Gives up on the referee, whose latest answer is wrong.
    fn reject(&mut self, mistake: Mistake) -> Error;

    /// Called when the game has ended normally, so that the referee can judge another.
    fn release(&mut self) {}

    fn note(&mut self, _lapse: Lapse) {}
}

/// Why a referee cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// It printed something that is no answer.
    Chatter,
    /// Its answer came only when it exited.
    Unflushed,
    /// It did not end the game when told to.
    IgnoredStop,
    /// The game reached the safety limit on rounds, which nobody chose.
    Endless,
    /// This variant and the following ones carry a description of what happened.
    BadAnswer(String),
    Silence(String),
    Exit(String),
}

impl Mistake {
    /// Describes what the referee did, in words that follow "it".
    pub fn words(&self) -> &str {
        match self {
            Self::Chatter => {
                "printed something other than its one line of JSON; send debug text to stderr"
            }
            Self::Unflushed => "did not flush its answer; flush stdout after each line",
            Self::IgnoredStop => "did not answer `stop` with `end`, so the game would never end",
            Self::Endless => {
                "seems to run a game that never ends: it was still asking after 100,000 rounds. End \
                 the game with `end`, or set a limit at which it is scored as it stands, with \
                 `max_rounds` in the answer to `hello` (then `resume --keep-games` keeps the other \
                 games), or in a new run with --max-rounds"
            }
            Self::BadAnswer(what) | Self::Silence(what) | Self::Exit(what) => what,
        }
    }
}

/// A mistake that the dealer can work around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lapse {
    /// It asked a seat after being told of its forfeit. It is told again.
    AskedForfeiter,
    /// It wrote a field that the dealer fills in. The dealer's value is sent.
    ReservedField(&'static str),
}
