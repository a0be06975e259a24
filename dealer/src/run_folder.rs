//! Opens a run folder or a ladder that is named on the command line.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use dealer_common::{
    bad_input,
    text::{printable, suggestion},
};
use dealer_engine::{Runtime, referee::GameFinder};
use dealer_results::{
    Plan, Results, RunConfig, RunResults,
    ladder::{GameFilter, Ladder},
    read_plan,
};

/// The plan of the run folder `dir`, with its game.
pub fn read_run(dir: &Path, runtime: &Runtime) -> Result<RunConfig> {
    let plan = read_plan(dir)?;
    let game = GameFinder::new(runtime).of_run(dir, &plan)?;
    Ok(RunConfig::new(plan, game)?)
}

/// The results in the run folder or ladder `dir`. `referee` names one to use in place of its own.
pub fn open_results(
    dir: &Path,
    referee: Option<&str>,
    runtime: &Runtime,
) -> Result<Box<dyn Results>> {
    let find_game = |plan: &Plan| {
        let finder = GameFinder::new(runtime);
        let Some(referee) = referee else { return finder.of_run(dir, plan) };
        let game = finder.find(referee)?;
        if game.name() != plan.game {
            return Err(bad_input!(
                "{} holds games of {}, not {}",
                dir.display(),
                plan.game,
                game.name()
            ));
        }
        Ok(game)
    };
    if Ladder::exists(dir) {
        let ladder = Ladder::open(dir)?;
        ladder.catch_up()?;
        let game = find_game(ladder.plan())?;
        return Ok(Box::new(ladder.results(&game, GameFilter::All, runtime.monitor())?));
    }
    let plan = read_plan(dir)?;
    let game = find_game(&plan)?;
    Ok(Box::new(RunResults::new(dir, Arc::new(RunConfig::new(plan, game)?), runtime.monitor())))
}

/// Finds an entrant by its name, or else by the BOT that was given on the command line.
pub fn find_entrant(plan: &Plan, name: &str) -> dealer_common::Result<usize> {
    let names = plan.entrants.iter().map(|entrant| entrant.name.as_str());
    let found = names.clone().position(|other| other == name);
    found.or_else(|| plan.entrants.iter().position(|entrant| entrant.bot == name)).ok_or_else(
        || match plan.excluded.iter().find(|excluded| excluded.name == name) {
            Some(excluded) => bad_input!("{name} could not play: {}", printable(&excluded.reason)),
            None => bad_input!("this run has no bot `{name}`; {}", suggestion(name, names)),
        },
    )
}
