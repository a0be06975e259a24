//! How a caller follows a run while it is played.

use dealer_common::Result;
use dealer_results::{GameSink, Record, RunConfig};

/// As a [`GameSink`], it is shown each game that counts: first those in the run folder, then the new
/// ones. It is called from several threads, but from one at a time.
pub trait Observer: GameSink + Send {
    /// The bots are ready, and games are about to be played.
    fn starting(&mut self, _config: &RunConfig) {}

    /// A game has just ended.
    fn played(&mut self, _config: &RunConfig, _record: &Record) {}

    /// Called many times a second, and after the last game. An error ends the run.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Observer for () {}
