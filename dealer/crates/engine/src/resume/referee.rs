//! Goes on with a run whose referee has changed.

use std::{path::Path, sync::Arc};

use dealer_common::{
    Error, Result, bad_input,
    text::{count, printable},
};
use dealer_games::Game;
use dealer_process::Runtime;
use dealer_results::{Journal, KeptReferee, Plan, RunConfig, RunFolder, replay::replay};

use super::differences::Changes;
use crate::referee::{RefereeGame, Source, describe, keep, original};

/// Switches to a changed referee if it judges the finished games as before, or if `changes` ask for
/// that. With `is_trial` the switch is not recorded.
pub fn follow_changes(
    config: RunConfig,
    folder: &RunFolder,
    changes: &Changes,
    is_trial: bool,
    runtime: &Runtime,
) -> Result<RunConfig> {
    let (plan, monitor) = (&config.plan, runtime.monitor());
    let Some(kept) = &plan.referee else { return Ok(config) };
    let Some((source, _)) = original(runtime, plan, kept).filter(|(_, hash)| *hash != kept.hash)
    else {
        return Ok(config);
    };
    let changed = format!("the referee {} has changed since the run began", printable(&kept.given));
    let mut new = match with_referee(plan, kept, source, runtime) {
        Ok(new) => new,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => {
            monitor.warn(&format!(
                "{changed}, and does not fit it, so the kept copy still judges: {error}"
            ));
            return Ok(config);
        }
    };
    if is_trial {
        monitor.warn(&format!("{changed}: the new version judges this game"));
        return Ok(new);
    }
    monitor.note("The referee has changed; judging the finished games again…");
    let old = Arc::new(RunConfig::new(plan.clone(), config.game.clone())?);
    let differing = differing_games(&old, &new, folder.dir(), runtime)?;
    let mut text = format!("{changed}, and judges every finished game as before, so it takes over");
    if let Some(first) = differing.iter().min() {
        let games = count(differing.len(), "finished game");
        text = format!("{changed}, and judges {games} differently, such as game {first}: ");
        if changes.replay_changed {
            text += "all games are to be played again, on fresh deals";
            new.plan.referee.iter_mut().for_each(|it| it.revision = it.revision.wrapping_add(1));
        } else if changes.keep_games {
            text += "their results stand, but they may not replay";
        } else {
            monitor.warn(&format!(
                "{text}the copy in the run folder still judges; --replay-changed would play all games \
                 again with the new version, and --keep-games only those that are left"
            ));
            return Ok(config);
        }
    }
    monitor.warn(&text);
    keep(&new, folder, runtime)?;
    folder.write_plan(&new.plan)?;
    Ok(new)
}

fn with_referee(
    plan: &Plan,
    kept: &KeptReferee,
    source: Source,
    runtime: &Runtime,
) -> Result<RunConfig> {
    let game = RefereeGame::start(runtime, source, kept.timeout_ms)?;
    if game.name() != plan.game {
        return Err(bad_input!("it is now the referee of {}", game.name()));
    }
    let referee = describe(&game)?.map(|new| KeptReferee { revision: kept.revision, ..new });
    RunConfig::new(Plan { referee, ..plan.clone() }, Arc::new(game))
}

/// The finished games in which `new` gives other points, or tells the seats something else.
fn differing_games(
    old: &Arc<RunConfig>,
    new: &RunConfig,
    dir: &Path,
    runtime: &Runtime,
) -> Result<Vec<u32>> {
    let (mut differing, monitor) = (Vec::new(), runtime.monitor());
    Journal::index(dir, old, monitor)?.visit(monitor, &mut |record| {
        let is_same = replay(new, &record, false).is_ok_and(|now| {
            replay(old, &record, false).ok().is_none_or(|before| before.sent == now.sent)
        });
        differing.extend((!is_same).then_some(record.number));
        monitor.check_cancelled()
    })?;
    Ok(differing)
}
