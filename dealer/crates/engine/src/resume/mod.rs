//! Goes on with the run in a folder.

mod differences;
mod provided;
mod referee;
mod restore;
mod rewrite;

use std::{path::PathBuf, sync::Arc};

use dealer_common::{Result, bad_input, files};
use dealer_process::Runtime;
use dealer_results::{Entrant, RunConfig, RunFolder};
pub use differences::Changes;
use differences::Differences;
pub use referee::with_referee_of_game;
use restore::Restorer;
use rewrite::reschedule;

use crate::{
    bots::BotContext,
    referee::files_of,
    runner::{PlayOptions, Run, line_up},
    tournament::class,
};

pub struct Resume {
    pub folder: RunFolder,
    /// Made from the folder's plan.
    pub config: RunConfig,
    pub changes: Changes,
    /// Play only this game again, and record nothing.
    pub only: Option<u32>,
}

impl Resume {
    /// Warns of the bots that have changed since the run began. Bots are started only if there is a
    /// game to play.
    pub fn prepare(self, runtime: &Runtime, options: PlayOptions) -> Result<Run> {
        let Self { mut folder, mut config, changes, only } = self;
        let recorded = config.plan.class.clone();
        class::refresh(&mut config.plan, runtime.monitor())?;
        let plan = &config.plan;
        if plan.is_split() && (changes.replay_changed.is_some() || changes.add_late) {
            return Err(bad_input!(
                "the entrants of one shard cannot change; `dealer merge --partial` the shards first"
            ));
        }
        config.check_number(only)?;
        let runtime =
            if plan.workdir.is_dir() { runtime.in_folder(&plan.workdir) } else { runtime.clone() };
        let scratch = files::temporary_folder()?;
        let provided = provided::new_version(plan, folder.dir(), &changes, runtime.monitor())?;
        let mut differences =
            Differences::gather(&runtime, plan, scratch.path(), folder.dir(), provided.is_some())?;
        differences.choose_replayed(plan, &changes, runtime.monitor())?;
        let changes_games = differences.calls_for_play(&changes);
        let needs_source = changes.add_late || (changes.replay_changed.is_some() && !changes_games);
        if let Some(source) = plan.submissions.as_ref().filter(|it| needs_source && !it.exists()) {
            let source = source.display();
            return Err(bad_input!(
                "{source} is gone; say where the submissions are now with --submissions"
            ));
        }
        differences.tell(runtime.monitor(), plan, &changes);
        let download = differences.download.take();
        // New versions are recorded below, once they are built.
        if only.is_none() && !changes_games {
            class::record(&mut config.plan, folder.dir(), download.as_ref());
            if config.plan.class != recorded {
                class::announce(runtime.monitor(), &config.plan.class, &recorded);
                folder.write_plan(&config.plan)?;
            }
        }
        let config = referee::follow_changes(config, &mut folder, &changes, only, &runtime)?;
        let config = Arc::new(config);
        let plan = &config.plan;

        let (mut plan, game, own_runtime) = (plan.clone(), config.game.clone(), runtime.clone());
        let old = config.clone();
        let restore = move |folder: &mut RunFolder| {
            if let Some(provided) = provided {
                plan.provided = Some(provided.keep(folder.dir())?);
            }
            let referee_files = files_of(&*game);
            let secrets = plan
                .secrets
                .iter()
                .chain(&plan.submissions)
                .chain(&referee_files)
                .map(PathBuf::as_path);
            let secrets: Vec<_> = secrets.chain([folder.dir(), scratch.path()]).collect();
            let context = BotContext::of_stored(&own_runtime, folder.dir(), &plan, &secrets)?;
            let context = BotContext { named_game: Some(game.clone()), ..context };
            let restorer =
                Restorer { folder, context: &context, game: &game, changes: &changes, differences };
            let participants = restorer.gather(&mut plan)?;
            if changes_games {
                class::record(&mut plan, folder.dir(), download.as_ref());
                class::announce(own_runtime.monitor(), &plan.class, &recorded);
            }
            let config = RunConfig::new(plan, game)?;
            let stays = |old: &Entrant| config.plan.entrants.iter().any(|it| it.name == old.name);
            match (only, old.plan.entrants.iter().all(stays)) {
                (None, true) => folder.write_plan(&config.plan)?,
                (None, false) => reschedule(folder, &old, &config, own_runtime.monitor())?,
                (Some(_), true) => {}
                (Some(_), false) => {
                    return Err(bad_input!("finish the run with `dealer resume` first"));
                }
            }
            line_up(config, participants, &context, options)
        };
        if only.is_some() || changes_games {
            // The new plan decides which of the journal's games count, so it must come first.
            return Ok(Run::new(restore(&mut folder)?, only.is_none().then_some(folder), only));
        }
        let no_folder = || bad_input!("there is no run folder to resume");
        let lineup =
            Box::new(move |folder: Option<&mut RunFolder>| restore(folder.ok_or_else(no_folder)?));
        let rerun = Default::default();
        Ok(Run { config, runtime, folder: Some(folder), only, rerun, lineup })
    }
}
