//! The options for the files that the organiser adds to every submission.

use std::path::PathBuf;

/// The command line's help describes each.
#[derive(Clone, Debug, Default)]
pub struct ProvidedOptions {
    pub provide: Vec<PathBuf>,
    pub driver: Option<PathBuf>,
    pub hand_in: Option<String>,
}

impl ProvidedOptions {
    /// Overrides a tournament file's settings with the command-line options.
    pub fn overlay(&mut self, given: Self) {
        self.provide.extend(given.provide);
        self.driver = given.driver.or(self.driver.take());
        self.hand_in = given.hand_in.or(self.hand_in.take());
    }
}
