//! Small runs for this crate's unit tests.

use std::path::Path;

use dealer_common::Monitor;
use dealer_results::{Cell, Entrant, Plan, RunConfig, schedule::Design};

use crate::options::LimitOptions;

/// A run of the default game at two seats, among entrants that are called `bot0`, `bot1` and so on.
pub fn config(design: Design, entrants: usize) -> RunConfig {
    let game = dealer_games::default_game();
    let entrant = |index| Entrant { name: format!("bot{index}"), ..Entrant::default() };
    let plan = Plan::new(
        Path::new("."),
        game.name(),
        "seed".to_owned(),
        design,
        vec![Cell { seats: 2, rules: Default::default(), max_rounds: Some(5), sides: None }],
        LimitOptions::default().limits(false, &Monitor::default()).unwrap(),
        (0..entrants).map(entrant).collect(),
    );
    RunConfig::new(plan, game).unwrap()
}
