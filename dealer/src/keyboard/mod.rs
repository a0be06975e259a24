//! People who play at the terminal.

mod shared_screen;
mod terminal;

use std::sync::Arc;

use dealer_common::Monitor;
use dealer_engine::{players::Person, runner::People};
use shared_screen::SharedScreen;

pub use terminal::Terminal;

/// Returns the factory for human players who use this terminal.
pub fn people(monitor: &Monitor) -> People {
    let terminal = Terminal::new(monitor);
    Arc::new(move |game, name, people| {
        let keyboard = game.keyboard();
        let screen = SharedScreen::new(terminal.clone(), name, people > 1, keyboard.has_secrets());
        Box::new(Person::new(keyboard.interpreter(), Box::new(screen)))
    })
}
