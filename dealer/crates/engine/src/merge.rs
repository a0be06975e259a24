//! Joins the folders of a run's shards.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_common::{
    Context, Monitor, Result, bad_input,
    files::copy_folder,
    text::{count, list},
};
use dealer_results::{
    BOTS_FOLDER, Journal, KeptReferee, Plan, ProvidedFiles, RunConfig, RunFolder, Shard,
};

use crate::trust;

/// Writes the whole run into `out`. Unless `partial`, every game of every shard must be there.
pub fn merge(
    shards: &[(PathBuf, Arc<RunConfig>)],
    out: &Path,
    partial: bool,
    monitor: &Monitor,
) -> Result<RunConfig> {
    check_one_run(shards)?;
    let index = |(dir, config): &(PathBuf, _)| Journal::index(dir, config, monitor);
    let journals: Vec<Journal> = shards.iter().map(index).collect::<Result<_>>()?;
    if !partial {
        check_whole(shards, &journals)?;
    }
    let (first_dir, first) = shards.first().ok_or_else(|| bad_input!("no shards were given"))?;
    let mut plan = Plan { shard: None, ..first.plan.clone() };
    plan.protections
        .retain(|it| shards.iter().all(|(_, shard)| shard.plan.protections.contains(it)));

    let mut folder = RunFolder::claim_new(out)?;
    // Copy the bots and the plan first, so that an interrupted merge can be resumed like any run.
    let submissions = first_dir.join(BOTS_FOLDER);
    if submissions.is_dir() {
        copy_folder(&submissions, &out.join(BOTS_FOLDER))
            .with_context(|| format!("cannot copy the submissions into {}", out.display()))?;
    }
    if plan.referee.is_some() {
        copy_folder(&first_dir.join(KeptReferee::FOLDER), &out.join(KeptReferee::FOLDER))
            .with_context(|| format!("cannot copy the referee into {}", out.display()))?;
    }
    if plan.provided.is_some() {
        copy_folder(&first_dir.join(ProvidedFiles::FOLDER), &out.join(ProvidedFiles::FOLDER))
            .with_context(|| format!("cannot copy the provided files into {}", out.display()))?;
    }
    // All that can run has come from the first shard.
    trust::pass_on(first_dir, out, &plan)?;
    folder.write_plan(&plan)?;
    for ((dir, _), journal) in shards.iter().zip(journals) {
        journal.visit(monitor, &mut |record| folder.append(&plan, record).map(drop))?;
        for entrant in &plan.entrants {
            let log = fs::read(RunFolder::log_path(dir, &entrant.name)).unwrap_or_default();
            folder.append_log(&entrant.name, &log)?;
        }
    }
    folder.sync()?;
    RunConfig::new(plan, first.game.clone())
}

fn shard_of(config: &RunConfig) -> Shard {
    config.plan.shard.unwrap_or(Shard { index: 1, count: 1 })
}

fn check_one_run(shards: &[(PathBuf, Arc<RunConfig>)]) -> Result<()> {
    for (place, (dir, config)) in shards.iter().enumerate() {
        let (first_dir, first) = (shards[0].0.display(), &shards[0].1);
        let split = (shard_of(first).count != shard_of(config).count)
            .then(|| "another number of shards".to_owned());
        if let Some(difference) = first.plan.difference(&config.plan).or(split) {
            return Err(bad_input!(
                "{} and {first_dir} are shards of different runs: it has {difference}",
                dir.display()
            ));
        }
        if let Some((twin, _)) =
            shards[..place].iter().find(|(_, other)| shard_of(other) == shard_of(config))
        {
            return Err(bad_input!(
                "{} and {} are both shard {}",
                twin.display(),
                dir.display(),
                shard_of(config)
            ));
        }
    }
    Ok(())
}

fn check_whole(shards: &[(PathBuf, Arc<RunConfig>)], journals: &[Journal]) -> Result<()> {
    const OR_ELSE: &str = "or pass --partial, and `dealer resume` the merged folder";
    let total = shards.first().map_or(0, |(_, config)| shard_of(config).count);
    let all = (1..=total).map(|index| Shard { index, count: total });
    let missing: Vec<Shard> =
        all.filter(|&it| shards.iter().all(|(_, c)| shard_of(c) != it)).take(21).collect();
    if !missing.is_empty() {
        let more = if missing.len() > 20 { " and more" } else { "" };
        return Err(bad_input!(
            "missing shards: {}{more}; play them, {OR_ELSE}",
            list(missing.iter().take(20))
        ));
    }
    for ((dir, config), journal) in shards.iter().zip(journals) {
        let unplayed = config.numbers().filter(|&number| !journal.has(number)).count();
        if unplayed > 0 {
            let (shard, dir, games) = (shard_of(config), dir.display(), count(unplayed, "game"));
            return Err(bad_input!(
                "shard {shard} is missing {games}; run `dealer resume {dir}`, {OR_ELSE}"
            ));
        }
    }
    Ok(())
}
