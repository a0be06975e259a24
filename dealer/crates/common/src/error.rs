//! The errors that stop the dealer. A bot's mistake is not one of them: it is recorded as a fault
//! in its game.

use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// There is one variant for each case that a caller handles differently.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong: an option, a file or a bot that the run needs.
    #[error("{0}")]
    Input(String),
    /// The operating system refused something. `action` reads like "cannot write run.json".
    #[error("{action}: {cause}")]
    Io { action: String, cause: io::Error },
    /// The host lacks something that the run needs, such as a program or enough open files.
    #[error("{0}")]
    Host(String),
    /// The game's rules failed, which is no bot's fault.
    #[error("{0}")]
    Game(String),
    /// The run was cancelled through its [`Monitor`](crate::Monitor).
    #[error("interrupted")]
    Cancelled,
    /// The program that was reading the output has closed it, or a person has left the table.
    #[error("the output was closed, or a person left the table")]
    Abandoned,
}

/// An [`Error::Input`] from a format string.
#[macro_export]
macro_rules! bad_input {
    ($($text:tt)*) => { $crate::Error::Input(format!($($text)*)) };
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Host(cause.to_string())
    }
}

/// Adds to an I/O error a description of what was being done.
pub trait Context<T>: Sized {
    fn with_context(self, action: impl FnOnce() -> String) -> Result<T>;

    fn context(self, action: &str) -> Result<T> {
        self.with_context(|| action.to_owned())
    }
}

impl<T, Cause: Into<io::Error>> Context<T> for Result<T, Cause> {
    fn with_context(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Io { action: action(), cause: cause.into() })
    }
}
