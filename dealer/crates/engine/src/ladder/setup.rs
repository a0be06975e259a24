//! Makes a ladder from a tournament's settings, which are then fixed.

use std::path::Path;

use dealer_common::{Monitor, Result, bad_input};
use dealer_games::SharedGame;
use dealer_process::Runtime;
use dealer_results::{
    Limits, Plan, RunConfig,
    ladder::{Ladder, Lock},
    schedule::Design,
};

use super::provided::check_same_files;
use crate::{
    bots::BotContext,
    referee::{self, GameFinder},
    tournament::{Grid, SHORTEST_SAFE_SEED, Settings},
};

/// A ladder's cells are chosen for a class of any size, so that the default table size applies.
const CLASS: usize = usize::MAX;

/// The ladder's game. Its referee is not started until a game is played or replayed.
pub fn game_of(ladder: &Ladder, runtime: &Runtime) -> Result<SharedGame> {
    GameFinder::new(runtime).of_run(ladder.dir(), ladder.plan())
}

/// Makes a ladder without bots. If another process has just made it, the settings must agree.
pub fn create(runtime: &Runtime, dir: &Path, settings: &Settings) -> Result<Ladder> {
    let monitor = runtime.monitor();
    let game = settings.game.game.clone().unwrap_or_else(dealer_games::default_game);
    let (cells, limits) = (settings.cells(&*game, CLASS)?, settings.limits.limits(true, monitor)?);
    let has_seats = settings.grids.iter().any(|grid| !grid.seats.is_empty());
    let for_two = settings.cells(&*game, 2).ok().filter(|two| *two != cells && cells.len() == 1);
    let spare_cell = for_two.filter(|_| !has_seats).and_then(|mut cells| cells.pop());
    let protections = BotContext::new(runtime, limits.clone(), &[])?.protections();
    let (seed, design) = (settings.game.seed_or_random()?, Design::Ladder { games: 0 });
    if seed.len() < SHORTEST_SAFE_SEED {
        monitor.warn("this seed is short enough for a bot to work out from its hand; leave it out");
    }
    let provided = settings.read_provided()?;
    let plan = Plan {
        provided: provided.as_ref().map(|it| it.record().clone()),
        referee: referee::describe(&*game)?,
        forbid_notebook: settings.forbid_notebook,
        secrets: referee::files_of(&*game),
        protections,
        ..Plan::new(runtime.workdir(), game.name(), seed, design, cells, limits, Vec::new())
    };
    let config = RunConfig::new(plan, game)?;

    Ladder::make_folder(dir)?;
    let _lock = Lock::take(dir, "create", monitor)?;
    if Ladder::exists(dir) {
        let ladder = Ladder::open(dir)?;
        return check_same_settings(&ladder, settings, monitor).map(|()| ladder);
    }
    provided.map(|it| it.keep(dir)).transpose()?;
    referee::keep_in(&config, dir, runtime)?;
    Ladder::create(dir, &config.plan, spare_cell.as_ref())
}

/// Fails if `settings` give a value that is not the ladder's, since that would make its earlier
/// games incomparable.
pub(super) fn check_same_settings(
    ladder: &Ladder,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<()> {
    let (plan, given) = (ladder.plan(), &settings.limits);
    let (own, new) = (&plan.limits, given.limits(true, monitor)?);
    let confinement = |limits: &Limits| limits.sandbox.clone().map(|it| (it.memory, it.allow_read));
    let ((memory, readable), (new_memory, new_readable)) =
        (confinement(own).unzip(), confinement(&new).unzip());
    let game = settings.game.game.clone().or_else(|| dealer_games::find(&plan.game).ok());
    let hash = game.as_deref().map(referee::describe).transpose()?.flatten().map(|it| it.hash);
    let is_given = |grid: &Grid| !grid.seats.is_empty() || !grid.rules.is_empty();
    let has_cells = settings.game.max_rounds.is_some()
        || settings.game.sides.is_some()
        || settings.grids.iter().any(is_given);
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
        None => check_same_files(ladder, &settings.provided),
        Some(("version of the referee", _)) => Err(bad_input!(
            "{0} has another version of the referee; `dealer ladder set {0} --game REFEREE` takes a new one",
            ladder.dir().display()
        )),
        Some((what, _)) => Err(bad_input!(
            "{} was made with another {what}, which its ratings depend on; leave the options \
                 out, or start a new ladder",
            ladder.dir().display()
        )),
    }
}
