//! Whoever answers requests: a resident process, a one-shot process, a built-in bot or a person.

mod audit;
mod builtin;
mod burner;
mod clock;
pub mod human;
mod launcher;
mod lessons;
mod lines;
mod log;
mod one_shot;
mod pool;
mod process;
mod resident;

pub use builtin::InProcess;
pub use burner::BurnRecord;
pub use clock::Clock;
pub use launcher::{Launcher, StartSlot};
pub use lines::{Lines, check_reply, is_reply};
pub use log::Log;
pub use one_shot::OneShot;
pub use pool::Pool;
pub use process::Process;
pub use resident::Resident;

use dealer_protocol::{Profile, VERSION};

use crate::fault::Fault;

/// The id of `hello`. A process's other requests count on from it.
pub const HELLO_ID: u32 = 1;

/// Adds a request with the given id, as one line, to a buffer.
pub type Request<'a> = &'a dyn Fn(u32, &mut Vec<u8>);

pub trait Player {
    /// Gets ready for a game, before its first notice.
    fn begin(&mut self) -> Result<Wishes, Trouble>;

    /// Takes a notice: one line with its line end.
    fn tell(&mut self, notice: &[u8]);

    /// The reply to a request: a JSON object whose id has been checked.
    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, Trouble>;

    /// The id of the latest request.
    fn last_id(&self) -> u32;

    /// It has forfeited: ends its process, and adds what it knows to the fault.
    fn dismiss(&mut self, fault: Fault) -> Fault;
}

/// How a player wants to be treated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    pub auto_reveal: bool,
    pub full_state: bool,
    /// It has no time limit.
    pub untimed: bool,
}

impl From<&Profile> for Wishes {
    fn from(profile: &Profile) -> Self {
        Self {
            auto_reveal: profile.auto_reveal == Some(true),
            full_state: profile.full_state == Some(true),
            untimed: false,
        }
    }
}

/// Why there is no reply. The dealer's own trouble is never a bot's fault.
#[derive(Debug)]
pub enum Trouble {
    Bot(Fault),
    Dealer(anyhow::Error),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Bot(fault)
    }
}

impl From<anyhow::Error> for Trouble {
    fn from(error: anyhow::Error) -> Self {
        Self::Dealer(error)
    }
}

/// Sets a bot's fault apart from the dealer's trouble, which `?` can then pass on.
pub fn blame<T>(result: Result<T, Trouble>) -> anyhow::Result<Result<T, Fault>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Trouble::Bot(fault)) => Ok(Err(fault)),
        Err(Trouble::Dealer(error)) => Err(error),
    }
}

/// The id after `id`, which stays below 2^31 and is never 0.
pub fn next_id(id: u32) -> u32 {
    if id >= i32::MAX as u32 { HELLO_ID + 1 } else { id + 1 }
}

/// For `--verbose`: each line of `traffic`, which goes to (`>`) or comes from (`<`, `!`) a bot.
#[inline]
fn trace(bot: &str, direction: char, traffic: &[u8]) {
    if tracing::enabled!(tracing::Level::DEBUG) {
        for line in traffic.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            tracing::debug!("{bot} {direction} {}", crate::text::excerpt(line, 64 * 1024));
        }
    }
}

/// The first line that a bot is sent.
pub fn hello(game: &str) -> String {
    let game = serde_json::Value::from(game);
    format!("{{\"type\":\"hello\",\"id\":{HELLO_ID},\"protocol\":{VERSION},\"game\":{game}}}\n")
}
