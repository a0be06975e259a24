//! What stands between the protocol and a person.

use dealer_common::{Error, Result};
use serde_json::Value;

/// Stands between the protocol and one person.
pub trait Interpreter {
    /// Takes the next line that the seat is sent. For a request, gives a legal reply without its id.
    fn receive(&mut self, line: &str, screen: &mut dyn SeatScreen) -> Result<Option<Value>>;
}

/// A screen and a keyboard.
pub trait Prompter {
    fn show(&mut self, text: &str) -> Result<()>;
    /// The next line typed, trimmed.
    fn read(&mut self, prompt: &str) -> Result<String>;
    /// Says goodbye, and gives the error that ends the run.
    fn leave(&mut self) -> Error;
}

/// One person's use of a terminal that others may share. [`Prompter::show`] and [`Prompter::read`]
/// call the person to the terminal, which everyone sees, so whether they are called must depend
/// only on public information.
pub trait SeatScreen: Prompter {
    /// Adds to the story of the game, which the person reads now or when next at the terminal.
    fn tell(&mut self, text: &str);
    /// "you", "seat 2" or "Ann (seat 2)".
    fn who(&self, seat: usize) -> String;
    /// Whether other people play at this terminal.
    fn is_shared(&self) -> bool;
}
