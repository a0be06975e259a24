//! Opens a run folder that is named on the command line.

use std::path::Path;

use anyhow::Result;
use dealer_common::bad_input;
use dealer_engine::{Runtime, referee::GameFinder};
use dealer_results::{RunConfig, read_plan};

/// The plan of the run folder `dir`, with its game.
pub fn read_run(dir: &Path, runtime: &Runtime) -> Result<RunConfig> {
    let plan = read_plan(dir)?;
    let game = GameFinder::new(runtime).of_run(dir, &plan)?;
    Ok(RunConfig::new(plan, game)?)
}

/// As [`read_run`], with the game that `--game` names in place of the run's own.
pub fn read_run_with(dir: &Path, game: &str, runtime: &Runtime) -> Result<RunConfig> {
    let (plan, game) = (read_plan(dir)?, GameFinder::new(runtime).find(game)?);
    if game.name() != plan.game {
        return Err(bad_input!(
            "{} holds games of {}, not {}",
            dir.display(),
            plan.game,
            game.name()
        )
        .into());
    }
    Ok(RunConfig::new(plan, game)?)
}
