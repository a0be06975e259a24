//! Makes and opens a ladder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_common::{
    Context, Error, Monitor, Result, bad_input,
    files::{self, RealPath, cannot_write},
};
use dealer_games::SharedGame;
use dealer_process::Runtime;
use dealer_results::{
    BOTS_FOLDER, Cell, LADDER_FILE, Limits, Plan, RunConfig, RunFolder, schedule::Design,
};
use rusqlite::Connection;

use super::database::{Database, DbResult, execute, meta, set_meta, value};
use crate::{
    bots::BotContext,
    ladder::locks::Lock,
    referee::{self, GameFinder},
    tournament::{Grid, SHORTEST_SAFE_SEED, Settings},
};

/// An unlimited number of entrants, so that the default table size applies.
const CLASS: usize = usize::MAX;

/// Clones share their connections, and may be used from any thread.
#[derive(Clone)]
pub struct Ladder(Arc<Opened>);

struct Opened {
    dir: PathBuf,
    database: Database,
    plan: Plan,
    /// A table for two, used only while there are too few bots for the default one.
    spare_cell: Option<Cell>,
}

impl Ladder {
    pub fn is_ladder(dir: &Path) -> bool {
        dir.join(LADDER_FILE).exists()
    }

    pub fn open(dir: &Path) -> Result<Self> {
        if !Self::is_ladder(dir) {
            let shown = dir.display();
            return Err(bad_input!(
                "{shown} is not a ladder; `dealer ladder add {shown} BOT` makes one"
            ));
        }
        let dir = dir.real_path()?;
        let database = Database::open(&dir.join(LADDER_FILE))?;
        let (mut plan, mut spare_cell) = (None::<Plan>, None);
        database.read(&mut |db| {
            (plan, spare_cell) = (meta(db, "plan")?, meta(db, "spare_cell")?);
            Ok(())
        })?;
        let plan = plan.filter(|plan| !plan.cells.is_empty());
        let plan =
            plan.ok_or_else(|| bad_input!("{} is damaged: it has no settings", dir.display()))?;
        Ok(Self(Arc::new(Opened { dir, database, plan, spare_cell })))
    }

    /// Makes a ladder without bots. If another process has just made it, the settings must agree.
    pub fn create(runtime: &Runtime, dir: &Path, settings: &Settings) -> Result<Self> {
        let monitor = runtime.monitor();
        let game = settings.game.game.clone().unwrap_or_else(dealer_games::default_game);
        let (cells, limits) =
            (settings.cells(&*game, CLASS)?, settings.limits.limits(true, monitor)?);
        let has_seats = settings.grids.iter().any(|grid| !grid.seats.is_empty());
        let for_two =
            settings.cells(&*game, 2).ok().filter(|two| *two != cells && cells.len() == 1);
        let spare_cell = for_two.filter(|_| !has_seats).and_then(|mut cells| cells.pop());
        let protections = BotContext::new(runtime, limits.clone(), &[])?.protections();
        let (seed, design) = (settings.game.seed_or_random()?, Design::Ladder { games: 0 });
        if seed.len() < SHORTEST_SAFE_SEED {
            monitor.warn(
                "this seed is short enough for a bot to work out from its hand; leave it out",
            );
        }
        let plan = Plan {
            referee: referee::describe(&*game)?,
            forbid_notebook: settings.forbid_notebook,
            secrets: referee::files_of(&*game),
            protections,
            ..Plan::new(runtime.workdir(), game.name(), seed, design, cells, limits, Vec::new())
        };
        let config = RunConfig::new(plan, game)?;

        check_unused(dir)?;
        let _lock = Lock::take(dir, "create", monitor)?;
        if Self::is_ladder(dir) {
            let ladder = Self::open(dir)?;
            return ladder.check_same_settings(settings, monitor).map(|()| ladder);
        }
        referee::keep_in(&config, dir, runtime)?;
        // It gets its name only once it is whole.
        let draft = tempfile::Builder::new().prefix(".new").tempdir_in(dir);
        let draft = draft.with_context(|| cannot_write(dir))?;
        let [from, to] = [draft.path(), dir].map(|folder| folder.join(LADDER_FILE));
        Database::create(&std::path::absolute(&from)?, &|db| {
            set_meta(db, "plan", &config.plan)?;
            set_meta(db, "spare_cell", &spare_cell)
        })?;
        files::rename(&from, &to).with_context(|| cannot_write(&to))?;
        Self::open(dir)
    }

    /// Fails if `settings` give a value that is not the ladder's, since that would make its earlier
    /// games incomparable.
    pub fn check_same_settings(&self, settings: &Settings, monitor: &Monitor) -> Result<()> {
        let (plan, given) = (self.plan(), &settings.limits);
        let (own, new) = (&plan.limits, given.limits(true, monitor)?);
        let confinement =
            |limits: &Limits| limits.sandbox.clone().map(|it| (it.memory, it.allow_read));
        let ((memory, readable), (new_memory, new_readable)) =
            (confinement(own).unzip(), confinement(&new).unzip());
        let game = settings.game.game.clone().or_else(|| dealer_games::find(&plan.game).ok());
        let hash = game.as_deref().map(referee::describe).transpose()?.flatten().map(|it| it.hash);
        let is_given = |grid: &Grid| !grid.seats.is_empty() || !grid.rules.is_empty();
        let has_cells = settings.game.max_rounds.is_some() || settings.grids.iter().any(is_given);
        let cells = game.as_ref().and_then(|game| settings.cells(&**game, CLASS).ok());
        let differences = [
            ("game", game.is_some_and(|game| game.name() != plan.game)),
            (
                "version of the referee",
                hash.is_some() && hash != plan.referee.clone().map(|it| it.hash),
            ),
            ("seed", settings.game.seed.as_ref().is_some_and(|seed| *seed != plan.seed)),
            ("set of seats and rules", has_cells && cells.as_ref() != Some(&plan.cells)),
            ("rule on the notebook", settings.forbid_notebook && !plan.forbid_notebook),
            ("--timeout", given.timeout.is_some() && new.timeout_ms != own.timeout_ms),
            (
                "--startup-timeout",
                given.startup_timeout.is_some() && new.startup_timeout_ms != own.startup_timeout_ms,
            ),
            ("--game-time", given.game_time.is_some() && new.game_time_ms != own.game_time_ms),
            (
                "--build-timeout",
                given.build_timeout.is_some() && new.build_timeout_ms != own.build_timeout_ms,
            ),
            ("rule on --fresh", given.fresh && !own.fresh),
            ("rule on benching", given.no_bench && own.bench),
            ("rule on the sandbox", given.sandbox.is_some_and(|it| it != own.sandbox.is_some())),
            ("--memory", given.memory.is_some() && memory.is_some() && new_memory != memory),
            (
                "--allow-read",
                !given.allow_read.is_empty() && readable.is_some() && new_readable != readable,
            ),
        ];
        match differences.iter().find(|(_, differs)| *differs) {
            None => Ok(()),
            Some((what, _)) => Err(bad_input!(
                "{} was made with another {what}, which its ratings depend on; leave the options \
                 out, or start a new ladder",
                self.dir().display()
            )),
        }
    }

    /// It is absolute.
    pub fn dir(&self) -> &Path {
        &self.0.dir
    }

    /// What cannot change. It has no entrants.
    pub fn plan(&self) -> &Plan {
        &self.0.plan
    }

    /// The plan with every cell that a game can have.
    pub(in crate::ladder) fn plan_with_spare_cell(&self) -> Plan {
        let mut plan = self.plan().clone();
        plan.cells.extend(self.0.spare_cell.clone());
        plan
    }

    pub(super) fn cell(&self, index: usize) -> Option<&Cell> {
        self.plan().cells.iter().chain(&self.0.spare_cell).nth(index)
    }

    /// Its referee is not started until a game is played or replayed.
    pub fn game(&self, runtime: &Runtime) -> Result<SharedGame> {
        GameFinder::new(runtime).of_run(self.dir(), self.plan())
    }

    /// What confined bots must not read.
    pub(in crate::ladder) fn secrets(&self) -> Result<Vec<PathBuf>> {
        let later: Vec<PathBuf> = self.read(|db| meta(db, "secrets"))?;
        Ok([&self.plan().secrets[..], &later, &[self.dir().to_owned()]].concat())
    }

    /// One transaction, which sees the ladder as it was at one moment.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> DbResult<T>) -> Result<T> {
        self.transact(Database::read, work)
    }

    /// One transaction, which is on the disk when this returns. `work` must not begin another.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> DbResult<T>) -> Result<T> {
        self.transact(Database::write, work)
    }

    /// This keeps the code of transactions from being compiled for each caller.
    fn transact<T>(
        &self,
        run: Transact,
        work: impl FnOnce(&Connection) -> DbResult<T>,
    ) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        run(&self.0.database, &mut |db| {
            result = work.take().map(|work| work(db)).transpose()?;
            Ok(())
        })?;
        result.ok_or_else(|| Error::Host("a transaction did not run".into()))
    }

    pub(super) fn database(&self) -> &Database {
        &self.0.database
    }

    /// It rises whenever the standings, the settings or the state of a version change.
    pub fn revision(&self) -> Result<u64> {
        self.read(|db| meta(db, "revision"))
    }

    /// What [`Self::set_note`] has stored under `key`.
    pub fn note(&self, key: &str) -> Result<Option<String>> {
        self.read(|db| value(db, "SELECT value FROM notes WHERE key = ?", [key]))
    }

    pub fn set_note(&self, key: &str, text: &str) -> Result<()> {
        self.write(|db| execute(db, "REPLACE INTO notes VALUES (?, ?)", &[&key, &text]).map(drop))
    }
}

type Transact = fn(&Database, &mut dyn FnMut(&Connection) -> DbResult<()>) -> Result<()>;

/// Makes the folder, unless a ladder would overwrite something in it.
fn check_unused(dir: &Path) -> Result<()> {
    let shown = dir.display();
    if dir.exists() && !dir.is_dir() {
        return Err(bad_input!("{shown} is a file, not a folder; the ladder's folder comes first"));
    }
    if RunFolder::holds_a_run(dir) {
        return Err(bad_input!("{shown} holds a run; choose another folder for the ladder"));
    }
    let written = [BOTS_FOLDER, "feedback", "report.html", "standings.csv", "marks.csv"];
    match written.iter().map(|name| dir.join(name)).find(|path| path.exists()) {
        Some(path) if !Ladder::is_ladder(dir) => {
            Err(bad_input!("a ladder would overwrite {}; choose another folder", path.display()))
        }
        _ => fs::create_dir_all(dir).with_context(|| format!("cannot make {shown}")),
    }
}
