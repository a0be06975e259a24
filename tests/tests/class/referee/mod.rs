//! Games that have their own referee.

mod check;
mod examples;
mod failures;
mod open_spiel;
mod play;
mod released;
mod starters;

use dealer_tests::Scratch;

/// No result may depend on how busy the machine is.
const CALM: &str = "--seed a-seed-that-is-long-enough --timeout 60s --startup-timeout 2m";
const REFEREE: &str = include_str!("../../../bots/misfit_referee.py");

/// A folder with `referee.py` and `sayer.py`.
fn with_referee() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("referee.py", REFEREE).write("sayer.py", include_str!("../../../bots/sayer.py"));
    scratch
}
