//! Gives a ladder a new version of its referee.

use std::collections::HashSet;

use dealer_common::{Event, Result, bad_input, parallel, text::printable};
use dealer_games::SharedGame;
use dealer_process::Runtime;
use dealer_results::{
    Plan, RunConfig,
    ladder::{Ladder, Lock, PlayedGame},
    mark_files,
    replay::replay,
};

use super::setup::game_of;
use crate::{bots, referee};

/// How many games are read and judged at once.
const PAGE: usize = 500;

/// What to tell the organiser if their own copy of the referee is no longer the ladder's.
pub fn changed_referee(ladder: &Ladder, runtime: &Runtime) -> Option<String> {
    let kept = ladder.plan().referee.as_ref()?;
    referee::has_changed(runtime, ladder.plan()).then(|| {
        format!(
            "the referee {} has changed since the ladder took it; `dealer ladder set DIR --game \
             REFEREE` takes the new version, or else undo the change or move the file away",
            printable(&kept.given)
        )
    })
}

/// Makes `game` the ladder's referee. Gives the ladder as it then is, and how many of its games the
/// new version judges otherwise. Those stop counting, and are played again.
pub fn replace_referee(
    ladder: Ladder,
    game: SharedGame,
    runtime: &Runtime,
) -> Result<(Ladder, usize)> {
    let (old_plan, monitor) = (ladder.plan(), runtime.monitor());
    let described = referee::describe(&*game)?.filter(|_| game.name() == old_plan.game);
    let Some((mut new, old)) = described.zip(old_plan.referee.as_ref()) else {
        return Err(bad_input!(
            "this ladder plays {}, and --game takes only a new version of its referee; start a new \
             ladder for another game",
            printable(&old_plan.game)
        ));
    };
    if new.description.sides != old.description.sides {
        return Err(bad_input!(
            "this version of the referee has other sides, which the ratings depend on; start a new ladder"
        ));
    }
    new.given = bots::rebase(&new.given, runtime.workdir());
    let is_same = new.hash == old.hash;
    let plan = Plan { referee: Some(new), secrets: referee::files_of(&*game), ..old_plan.clone() };
    let cells = ladder.plan_with_spare_cell().cells;
    let new = RunConfig::new(Plan { cells, ..plan.clone() }, game)?;

    // No game is stored while this lock is held, so none by the old referee can escape.
    let _lock = Lock::take_round(ladder.dir(), monitor)?;
    mark_files::set_aside(ladder.dir())?;
    referee::keep_in(&new, ladder.dir(), runtime)?;
    let void = if is_same { HashSet::new() } else { judged_otherwise(&ladder, &new, runtime)? };
    Ok((ladder.replace_referee(&plan, &void)?, void.len()))
}

/// The numbers of the games in which `new` gives other points, or tells the seats something else.
fn judged_otherwise(ladder: &Ladder, new: &RunConfig, runtime: &Runtime) -> Result<HashSet<u32>> {
    let old = RunConfig::new(ladder.plan_with_spare_cell(), game_of(ladder, runtime)?)?;
    let (monitor, total) = (runtime.monitor(), ladder.standings()?.games);
    let differs = |PlayedGame { record, .. }: &PlayedGame| {
        monitor.check_cancelled()?;
        let Ok(now) = replay(new, record, false) else { return Ok(true) };
        Ok(replay(&old, record, false).is_ok_and(|before| before.sent != now.sent))
    };
    let (mut void, mut before, mut done) = (HashSet::new(), None, 0);
    loop {
        let games = ladder.latest_games(before, PAGE)?;
        let Some(last) = games.last() else { break };
        (before, done) = (Some(last.record.number), done + games.len() as u64);
        let verdicts = parallel::map(&games, parallel::cores(), differs)?;
        void.extend(games.iter().zip(verdicts).filter(|it| it.1).map(|it| it.0.record.number));
        monitor.send(Event::Progress { done, total, message: "" });
    }
    monitor.send(Event::ProgressEnded);
    monitor.check_cancelled().map(|()| void)
}
