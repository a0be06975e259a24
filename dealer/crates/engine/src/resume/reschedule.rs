//! Rewrites the journal for a plan that has lost entrants, and whose games therefore have new
//! numbers.

use std::{fs, sync::Arc};

use dealer_common::{Context, Monitor, Result, files::cannot_write};
use dealer_results::{
    GAMES_FILE, Journal, PLAN_FILE, Record, RunConfig, RunFolder, schedule::Design,
};

/// Writes the `new` plan, and keeps the old one with its games in a folder `before-N`. A gauntlet's
/// games still count, under their new numbers; a league's tables have all changed.
///
/// If this is interrupted at any point, no game counts wrongly, and `resume` plays those missing.
pub fn reschedule(
    folder: &mut RunFolder,
    old: &Arc<RunConfig>,
    new: &RunConfig,
    monitor: &Monitor,
) -> Result<()> {
    let dir = folder.dir().to_owned();
    let mut names = (1..).map(|number: u64| dir.join(format!("before-{number}")));
    let before = names.find(|path| !path.exists()).unwrap_or_default();
    let keep = |name: &&str| fs::copy(dir.join(name), before.join(name)).map(drop);
    fs::create_dir(&before)
        .and_then(|()| [PLAN_FILE, GAMES_FILE].iter().try_for_each(keep))
        .with_context(|| cannot_write(&before))?;
    folder.clear_games()?;
    folder.write_plan(&new.plan)?;
    if !matches!(new.plan.design, Design::Gauntlet { .. }) || new.plan.is_split() {
        return Ok(());
    }
    let place =
        |old_place: usize| new.plan.entrants.iter().position(|it| it.name == old.name(old_place));
    let places: Vec<Option<usize>> = (0..old.plan.entrants.len()).map(place).collect();
    Journal::index(&before, old, monitor)?.visit(monitor, &mut |record| {
        let seats: Option<Vec<usize>> = record.seats.iter().map(|&it| places[it]).collect();
        let candidate = seats.iter().flatten().max();
        let number = candidate.and_then(|&it| new.schedule.same_deal_for(it, record.number));
        match number.zip(seats) {
            Some((number, seats)) => {
                folder.append(&new.plan, Record { number, seats, ..record }).map(drop)
            }
            None => Ok(()),
        }
    })?;
    folder.sync()
}
