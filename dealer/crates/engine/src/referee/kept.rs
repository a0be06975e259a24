//! The copy of a referee in a run folder.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_common::{Error, Result, bad_input, files::file_name};
use dealer_games::{Game, outside::Settings};
use dealer_process::Runtime;
use dealer_results::{KeptReferee, Plan, RunConfig, RunFolder};

use super::{
    game::{Pool, RefereeGame},
    source::{Origin, Source},
};
use crate::trust;

/// What `run.json` says of the game's referee, if it has one.
pub fn describe(game: &dyn Game) -> Result<Option<KeptReferee>> {
    let Some(RefereeGame { description, pool, is_told_of_stand_ins, .. }) = RefereeGame::of(game)
    else {
        return Ok(None);
    };
    Ok(Some(KeptReferee {
        given: pool.source.given.clone(),
        command: pool.source.kept_command.clone(),
        hash: pool.source.hash()?,
        revision: 0,
        timeout_ms: pool.timeout_ms,
        description: description.clone(),
        is_told_of_stand_ins: *is_told_of_stand_ins,
    }))
}

fn home(dir: &Path, referee: &KeptReferee) -> Result<PathBuf> {
    Ok(std::path::absolute(dir)?.join(KeptReferee::FOLDER).join(file_name(&referee.hash)))
}

/// Copies the run's referee into its folder, and warns if the copy does not work there. A folder
/// without a plan is new, and is recorded as the user's own unless its referee is someone else's.
pub fn keep(config: &RunConfig, folder: &RunFolder, runtime: &Runtime) -> Result<()> {
    keep_in(config, folder.dir(), runtime)
}

/// Works like [`keep`], for a folder that the caller has locked in another way.
pub fn keep_in(config: &RunConfig, dir: &Path, runtime: &Runtime) -> Result<()> {
    let game = RefereeGame::of(&*config.game);
    let origin = game.map_or(&Origin::Named, |game| &game.pool.source.origin);
    let is_new = !RunFolder::is_run_folder(dir);
    if is_new && !matches!(origin, Origin::Kept { is_own: false, .. }) {
        trust::adopt_folder(dir, &config.plan)?;
    }
    let Some((game, kept)) = game.zip(config.plan.referee.as_ref()) else { return Ok(()) };
    if matches!(origin, Origin::Named) {
        trust::adopt_referee(&config.plan)?;
    }
    let home = home(dir, kept)?;
    game.pool.source.copy_to(&home)?;
    if game.pool.source.needs_building() {
        return Ok(());
    }
    let copy = copy_in(dir, &config.plan, kept, runtime)?;
    let cell = config.plan.cells.first().ok_or_else(|| bad_input!("the run has no settings"))?;
    let settings =
        Arc::new(Settings::new(&kept.description, cell.seats, &cell.rules, cell.max_rounds)?);
    match RefereeGame::start(runtime, copy, kept.timeout_ms)
        .and_then(|it| it.try_settings(&settings))
    {
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) if game.try_settings(&settings).is_ok() => runtime.monitor().warn(&format!(
            "the run folder's copy of the referee does not work by itself, so keep the original \
             unchanged for replays, or put all its files in a folder and name that: {error}"
        )),
        _ => {}
    }
    Ok(())
}

fn copy_in(dir: &Path, plan: &Plan, kept: &KeptReferee, runtime: &Runtime) -> Result<Source> {
    let (hash, is_own) = (kept.hash.clone(), trust::is_own_folder(dir, plan));
    let origin = Origin::Kept { folder: dir.to_owned(), hash, is_own };
    Source::of_copy(kept, origin, runtime, &home(dir, kept)?)
}

/// The referee where the user keeps it, if it is still there, with its hash. Someone else's plan can
/// name any command as its referee, so only one that this user has named counts.
pub fn original(runtime: &Runtime, plan: &Plan, kept: &KeptReferee) -> Option<(Source, String)> {
    if !trust::is_own_referee(plan, kept) {
        return None;
    }
    let source = Source::find(&kept.given, runtime, &plan.workdir).ok()??;
    let hash = source.hash().ok()?;
    Some((source, hash))
}

/// Whether the user's own copy of the plan's referee is there, and is no longer the one that was kept.
pub fn has_changed(runtime: &Runtime, plan: &Plan) -> bool {
    let differs = |kept| original(runtime, plan, kept).is_some_and(|(_, hash)| hash != kept.hash);
    plan.referee.as_ref().is_some_and(differs)
}

/// Opens the user's own referee if it is unchanged, since it may need files that were not copied.
/// Otherwise opens the run folder's copy.
pub fn reopen(
    runtime: &Runtime,
    dir: &Path,
    plan: &Plan,
    kept: &KeptReferee,
) -> Result<RefereeGame> {
    let source = match original(runtime, plan, kept) {
        Some((source, hash)) if hash == kept.hash => source,
        _ => copy_in(dir, plan, kept, runtime)?,
    };
    let pool = Arc::new(Pool::new(runtime, source, kept.timeout_ms));
    Ok(RefereeGame::known(pool, kept.description.clone(), kept.is_told_of_stand_ins))
}
