//! Rewrites the journal for a new plan.

use std::{fs, sync::Arc};

use dealer_common::{Context, Monitor, Result, files::cannot_write};
use dealer_results::{
    GAMES_FILE, Journal, PLAN_FILE, Plan, Record, RunConfig, RunFolder, schedule::Design,
};

/// Writes the `new` plan, and the record that `convert` gives for each game that still counts. The
/// old plan is kept with its games in a folder `before-N`.
///
/// If this is interrupted at any point, no game counts wrongly, and `resume` plays those missing.
pub fn rewrite(
    folder: &mut RunFolder,
    old: &Arc<RunConfig>,
    new: &Plan,
    monitor: &Monitor,
    mut convert: impl FnMut(Record) -> Option<Record>,
) -> Result<()> {
    let dir = folder.dir().to_owned();
    let mut names = (1..).map(|number: u64| dir.join(format!("before-{number}")));
    let before = names.find(|path| !path.exists()).unwrap_or_default();
    let keep = |name: &&str| fs::copy(dir.join(name), before.join(name)).map(drop);
    fs::create_dir(&before)
        .and_then(|()| [PLAN_FILE, GAMES_FILE].iter().try_for_each(keep))
        .with_context(|| cannot_write(&before))?;
    folder.clear_games()?;
    folder.write_plan(new)?;
    Journal::index(&before, old, monitor)?.visit(monitor, &mut |record| {
        convert(record).map_or(Ok(()), |record| folder.append(new, record).map(drop))
    })?;
    folder.sync()
}

/// Rewrites the journal for a plan that has lost entrants. A gauntlet's games still count, under
/// their new numbers; a league's tables have all changed.
pub fn reschedule(
    folder: &mut RunFolder,
    old: &Arc<RunConfig>,
    new: &RunConfig,
    monitor: &Monitor,
) -> Result<()> {
    let keeps_games = matches!(new.plan.design, Design::Gauntlet { .. }) && !new.plan.is_split();
    let place =
        |old_place: usize| new.plan.entrants.iter().position(|it| it.name == old.name(old_place));
    let places: Vec<Option<usize>> = (0..old.plan.entrants.len()).map(place).collect();
    rewrite(folder, old, &new.plan, monitor, |record| {
        let seats: Vec<usize> = record.seats.iter().map(|&it| places[it]).collect::<Option<_>>()?;
        let candidate = *seats.iter().max().filter(|_| keeps_games)?;
        let number = new.schedule.same_deal_for(candidate, record.number)?;
        Some(Record { number, seats, ..record })
    })
}
