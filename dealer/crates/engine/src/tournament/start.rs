//! Finds, builds and greets the entrants of a new tournament.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_classroom::{Download, Provided};
use dealer_common::{Result, bad_input, files, text::count};
use dealer_games::{Game, SharedGame};
use dealer_process::Runtime;
use dealer_results::{Class, Excluded, Limits, RunConfig, RunFolder, read_plan};
use tempfile::TempDir;

use super::{class, dry_run::DryRun, preview::Preview, settings::Settings};
use crate::{
    admission::{admit, announce, exclusion, find_submissions},
    bots::{self, Bot, BotContext, Participant, Quorum},
    options::FolderOptions,
    referee,
    resume::{Changes, Resume},
    runner::{PlayOptions, Run, line_up},
};

/// A bot could brute-force a shorter seed by comparing each guess with its own hand.
pub const SHORTEST_SAFE_SEED: usize = 20;

/// A tournament whose settings have been checked, and whose submissions have been found.
pub struct Tournament {
    runtime: Runtime,
    settings: Settings,
    folder: FolderOptions,
    limits: Limits,
    /// The game that is played, unless one-shot players choose another.
    likely_game: SharedGame,
    download: Download,
    provided: Option<Arc<Provided>>,
    /// The roster and the overrides.
    class: Class,
    /// Holds what was unpacked from a zip.
    scratch: TempDir,
}

/// Who can play, staff first, and who cannot.
struct Admitted {
    game: SharedGame,
    participants: Vec<Participant>,
    excluded: Vec<Excluded>,
}

impl Tournament {
    pub fn new(runtime: &Runtime, settings: Settings, folder: FolderOptions) -> Result<Self> {
        let monitor = runtime.monitor();
        let fits = |game: &dyn Game| settings.cells(game, usize::MAX);
        let (likely_game, _) = dealer_games::check_early(settings.game.game.as_ref(), fits)?;
        folder.check_seed(settings.game.seed.as_deref())?;
        if settings.game.seed.as_ref().is_some_and(|seed| seed.len() < SHORTEST_SAFE_SEED) {
            monitor.warn(
                "this seed is short enough for a bot to work out from its hand; for grades, \
                 leave it out or use 32 random hex digits",
            );
        }
        let limits = settings.limits.limits(true, monitor)?;

        let scratch = files::temporary_folder()?;
        let class = class::begin(&settings, monitor)?;
        let provided = settings.read_provided()?;
        let own_files = settings.file.iter().chain(&settings.roster).chain(&folder.out);
        let own_files = own_files.chain(settings.provided.paths());
        let own_files: Vec<PathBuf> =
            own_files.cloned().chain(referee::files_of(&*likely_game)).collect();
        let find = |source: &PathBuf| {
            find_submissions(source, scratch.path(), &own_files, &class.enrolled, monitor)
        };
        let mut download = settings.submissions.as_ref().map(find).transpose()?.unwrap_or_default();
        class::apply_overrides(&mut download, &class, monitor)?;
        if let Some(source) =
            settings.submissions.as_ref().filter(|_| download.submissions.is_empty())
        {
            return Err(bad_input!("{} holds no submissions", source.display()));
        }
        Ok(Self {
            runtime: runtime.clone(),
            settings,
            folder,
            limits,
            likely_game,
            download,
            provided,
            class,
            scratch,
        })
    }

    pub fn dry_run(&self) -> Result<DryRun> {
        // On a host that cannot confine bots, none is started.
        let confined = self.context();
        let may_start = confined.is_ok();
        let unconfined = Limits { sandbox: None, ..self.limits.clone() };
        let context = confined.or_else(|_| BotContext::new(&self.runtime, unconfined, &[]))?;
        let context = BotContext { provided: self.provided.clone(), ..context };
        let preview = Preview::new(&self.download, &context.builder(), may_start)?;
        Ok(DryRun::new(&self.settings, &preview.rows, self.runtime.workdir())?.of_class(preview))
    }

    fn context(&self) -> Result<BotContext> {
        let Settings { file, roster, submissions, game, .. } = &self.settings;
        let referee_files = referee::files_of(&*self.likely_game);
        let secrets = [file, roster, submissions, &self.folder.out].into_iter().flatten();
        let secrets = secrets.chain(&referee_files);
        let secrets: Vec<&Path> =
            secrets.map(PathBuf::as_path).chain([self.scratch.path()]).collect();
        let context = BotContext::new(&self.runtime, self.limits.clone(), &secrets)?;
        Ok(BotContext {
            named_game: game.game.clone(),
            provided: self.provided.clone(),
            forbid_notebook: self.settings.forbid_notebook,
            ..context
        })
    }

    /// Builds and greets the entrants, and writes the plan. If the folder already holds this same
    /// shard, it is resumed.
    pub fn prepare(self, options: PlayOptions) -> Result<Run> {
        let Self { runtime, settings, limits, .. } = &self;
        let out = self.folder.out.as_deref();
        let out = out.ok_or_else(|| {
            bad_input!("a tournament needs --out DIR for its results, or --dry-run")
        })?;
        let context = self.context()?;
        let folder = self.folder.claim(out)?;
        if RunFolder::holds_a_run(out) {
            let earlier = read_plan(out)?;
            let game =
                settings.game.game.clone().map_or_else(|| dealer_games::find(&earlier.game), Ok)?;
            let mut plan = settings.plan(
                runtime.workdir(),
                &*game,
                limits.clone(),
                earlier.entrants.clone(),
            )?;
            plan.shard = self.folder.shard;
            plan.provided = self.provided.as_ref().map(|it| it.record().clone());
            folder.check_same_shard(&plan)?;
            let (config, changes) = (RunConfig::new(earlier, game)?, Changes::default());
            return Resume { folder, config, changes, only: None }.prepare(runtime, options);
        }

        let Admitted { game, participants, excluded } = self.admit(&folder, &context)?;
        let entrants = bots::entrants(&participants);
        let mut plan = settings.plan(runtime.workdir(), &*game, limits.clone(), entrants)?;
        bots::check_tables(&participants, &*game, &plan.cells, runtime.monitor())?;
        plan.excluded = excluded;
        plan.shard = self.folder.shard;
        plan.submissions = settings.submissions.as_deref().map(std::path::absolute).transpose()?;
        plan.secrets = self.class.file.iter().chain(&self.class.roster).cloned().collect();
        plan.class = self.class.clone();
        class::record(&mut plan, out, Some(&self.download));
        class::announce(runtime.monitor(), &plan.class, &Class::default());
        plan.secrets.extend(referee::files_of(&*game));
        plan.provided = context.keep_provided(out)?;
        plan.protections = context.protections();
        let config = RunConfig::new(plan, game)?;
        referee::keep(&config, &folder, runtime)?;
        folder.write_plan(&config.plan)?;
        Ok(Run::new(line_up(config, participants, &context, options)?, Some(folder), None))
    }

    /// A submission that cannot play is excluded; a staff bot that cannot is an error.
    fn admit(&self, folder: &RunFolder, context: &BotContext) -> Result<Admitted> {
        let (monitor, named_game) = (self.runtime.monitor(), self.settings.game.game.as_ref());
        let mut participants =
            bots::resolve_all(&self.settings.commands()?, &*self.likely_game, context)?;
        if participants.iter().any(|it| it.bot == Bot::Human) {
            return Err(bad_input!("a person cannot enter a tournament; use `dealer play`"));
        }
        let staff = participants.len();
        if !self.download.submissions.is_empty() {
            monitor.note(&format!(
                "Preparing {}…",
                count(self.download.submissions.len(), "submission")
            ));
        }
        let first_revisions: Vec<_> =
            self.download.submissions.iter().map(|submission| (submission, 0)).collect();
        let (built, mut excluded) = admit(&first_revisions, folder, context)?;
        participants.extend(built);
        bots::number_repeats(&mut participants);

        let (game, faults) =
            bots::handshake_or_postpone(&mut participants, named_game, Quorum::Half, context)?;
        bots::require_all(&participants, faults[..staff].to_vec())?;
        for Participant { entrant, .. } in &mut participants[..staff] {
            entrant.hash = bots::content_hash(&entrant.bot, game.name(), self.runtime.workdir())?;
        }
        let mut present = Vec::new();
        for (participant, fault) in participants.into_iter().zip(faults) {
            match fault {
                None => present.push(participant),
                Some(fault) => excluded.push(exclusion(participant, &fault)),
            }
        }
        excluded.sort_by(|a, b| a.name.cmp(&b.name));
        excluded.iter().for_each(|one| announce(monitor, one, "is excluded"));
        if present.len() == staff && !excluded.is_empty() && named_game.is_none() {
            monitor.warn(&format!(
                "no submission can play {}; if they are for another game, pass --game",
                game.name()
            ));
        }
        let has_driver = self.provided.as_ref().is_some_and(|it| it.driver().is_some());
        if !excluded.is_empty() && !has_driver && referee::is_kaggles(&*game) {
            monitor.warn(
                "a Kaggle agent that is handed in needs --driver kaggle_driver.py and --hand-in \
                 main.py; see docs/referee.md",
            );
        }
        Ok(Admitted { game, participants: present, excluded })
    }
}
