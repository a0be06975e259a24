//! Opens a run folder that is named on the command line.

use std::path::Path;

use anyhow::Result;
use dealer_common::bad_input;
use dealer_engine::{
    Runtime,
    ladder::{Ladder, Shown},
    referee::GameFinder,
};
use dealer_results::{RunConfig, read_plan};

/// The plan of the run folder or ladder `dir`, with its game.
pub fn read_run(dir: &Path, runtime: &Runtime) -> Result<RunConfig> {
    if Ladder::is_ladder(dir) {
        let ladder = Ladder::open(dir)?;
        ladder.catch_up()?;
        return Ok(ladder.as_run(&ladder.game(runtime)?, Shown::All)?);
    }
    let plan = read_plan(dir)?;
    let game = GameFinder::new(runtime).of_run(dir, &plan)?;
    Ok(RunConfig::new(plan, game)?)
}

/// As [`read_run`], with the game that `--game` names in place of the run's own.
pub fn read_run_with(dir: &Path, game: &str, runtime: &Runtime) -> Result<RunConfig> {
    let ladder = Ladder::is_ladder(dir).then(|| Ladder::open(dir)).transpose()?;
    let plan = ladder.as_ref().map_or_else(|| read_plan(dir), |it| Ok(it.plan().clone()))?;
    let game = GameFinder::new(runtime).find(game)?;
    if game.name() != plan.game {
        return Err(bad_input!(
            "{} holds games of {}, not {}",
            dir.display(),
            plan.game,
            game.name()
        )
        .into());
    }
    Ok(match ladder {
        Some(ladder) => ladder.as_run(&game, Shown::All)?,
        None => RunConfig::new(plan, game)?,
    })
}
