//! Joins the folders of a run's shards.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{BOTS_FOLDER, Journal, Plan, RunFolder, Shard, read_plan};
use crate::{
    contest::Contest,
    error::usage,
    files::copy_folder,
    text::{count, list},
};

/// Writes the whole run into `out`. Unless `partial`, every game of every shard must be there.
pub fn merge(dirs: &[PathBuf], out: &Path, partial: bool) -> Result<Contest> {
    let open = |dir: &PathBuf| Ok((dir.clone(), Contest::new(read_plan(dir)?)?));
    let shards: Vec<(PathBuf, Contest)> = dirs.iter().map(open).collect::<Result<_>>()?;
    check_one_run(&shards)?;
    if !partial {
        check_whole(&shards)?;
    }
    let (first_dir, first) = shards.first().ok_or_else(|| usage!("no shards were given"))?;
    let mut plan = Plan { shard: None, ..first.plan.clone() };
    plan.protections
        .retain(|it| shards.iter().all(|(_, shard)| shard.plan.protections.contains(it)));

    let mut folder = RunFolder::claim_new(out)?;
    // First, so that a merge that is cut short can be resumed like any other run.
    let submissions = first_dir.join(BOTS_FOLDER);
    if submissions.is_dir() {
        copy_folder(&submissions, &out.join(BOTS_FOLDER))
            .with_context(|| format!("cannot copy the submissions into {}", out.display()))?;
    }
    folder.write_plan(&plan)?;
    for (dir, shard) in &shards {
        Journal::read(dir, shard, |record| folder.append(&plan, record))?;
        for entrant in &plan.entrants {
            let log = fs::read(RunFolder::log_path(dir, &entrant.name)).unwrap_or_default();
            folder.append_log(&entrant.name, &log)?;
        }
    }
    folder.sync()?;
    Contest::new(plan)
}

fn shard_of(contest: &Contest) -> Shard {
    contest.plan.shard.unwrap_or(Shard { index: 1, count: 1 })
}

fn check_one_run(shards: &[(PathBuf, Contest)]) -> Result<()> {
    for (place, (dir, contest)) in shards.iter().enumerate() {
        let (first_dir, first) = (shards[0].0.display(), &shards[0].1);
        let split = (shard_of(first).count != shard_of(contest).count)
            .then(|| "another number of shards".to_owned());
        if let Some(difference) = first.plan.difference(&contest.plan).or(split) {
            return Err(usage!(
                "{} and {first_dir} are shards of different runs: it has {difference}",
                dir.display()
            ));
        }
        if let Some((twin, _)) =
            shards[..place].iter().find(|(_, other)| shard_of(other) == shard_of(contest))
        {
            return Err(usage!(
                "{} and {} are both shard {}",
                twin.display(),
                dir.display(),
                shard_of(contest)
            ));
        }
    }
    Ok(())
}

fn check_whole(shards: &[(PathBuf, Contest)]) -> Result<()> {
    const OR_ELSE: &str = "or pass --partial, and `dealer resume` the merged folder";
    let total = shards.first().map_or(0, |(_, contest)| shard_of(contest).count);
    let all = (1..=total).map(|index| Shard { index, count: total });
    let missing: Vec<Shard> =
        all.filter(|&it| shards.iter().all(|(_, c)| shard_of(c) != it)).take(21).collect();
    if !missing.is_empty() {
        let more = if missing.len() > 20 { " and more" } else { "" };
        return Err(usage!(
            "missing shards: {}{more}; play them, {OR_ELSE}",
            list(missing.iter().take(20))
        ));
    }
    for (dir, contest) in shards {
        let journal = Journal::index(dir, contest)?;
        let unplayed = contest.numbers().filter(|&number| !journal.has(number)).count();
        if unplayed > 0 {
            let (shard, dir, games) = (shard_of(contest), dir.display(), count(unplayed, "game"));
            return Err(usage!(
                "shard {shard} is missing {games}; run `dealer resume {dir}`, {OR_ELSE}"
            ));
        }
    }
    Ok(())
}
