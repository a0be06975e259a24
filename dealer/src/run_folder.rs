//! Opens a run folder that is named on the command line.

use std::path::Path;

use anyhow::Result;
use dealer_results::{RunConfig, read_plan};

/// The plan of the run folder `dir`, with its game.
pub fn open_run(dir: &Path) -> Result<RunConfig> {
    let plan = read_plan(dir)?;
    let game = dealer_games::find(&plan.game)?;
    Ok(RunConfig::new(plan, game)?)
}
