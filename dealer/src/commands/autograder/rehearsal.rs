//! Gets the autograder's tournaments ready to play.

use std::path::Path;

use anyhow::Result;
use dealer_engine::{
    Runtime,
    options::FolderOptions,
    runner::{PlayOptions, Run},
    tournament::{Settings, Tournament},
};
use dealer_results::Plan;

pub const LACKING_FILES: &str =
    "the staff bots do not play from the packed files; --with adds any that they lack";

pub fn prepare(settings: Settings, dir: &Path, runtime: &Runtime) -> Result<Run> {
    let folder = FolderOptions { out: Some(dir.to_owned()), shard: None };
    Ok(Tournament::new(runtime, settings, folder)?.prepare(PlayOptions::default())?)
}

/// Builds and greets everyone, and plays nothing. A gauntlet does not start without a sound
/// submission, so this is a league in which one more staff bot fills that seat.
pub fn rehearse(gauntlet: &Settings, dir: &Path, runtime: &Runtime) -> Result<Plan> {
    let mut league = Settings { gauntlet: false, bots: gauntlet.staff()?, ..gauntlet.clone() };
    league.bots.push(league.bots[0].clone());
    if league.game.sides.is_none()
        && league.game.game.as_ref().is_none_or(|game| game.seats().is_none())
    {
        let unset = league.grids.iter_mut().filter(|grid| grid.seats.is_empty());
        unset.for_each(|grid| grid.seats = vec![gauntlet.bots.len() + 1]);
    }
    Ok(prepare(league, dir, runtime)?.config.plan.clone())
}
