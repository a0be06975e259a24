//! Plays what a run folder lacks: `resume`, and `tournament` once its folder is written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    options::OutputOptions,
    outcome::{print_comparison, print_standings, publish},
};
use crate::{
    bots::Contender,
    console,
    contest::Contest,
    error::usage,
    files,
    intake::Builder,
    journal::{Journal, Plan, RunFolder},
    reassembly::{Changes, News, Reassembly},
    report::html,
    run::{self, Conclusion, Field},
    schedule::Design,
    stats::{Comparison, Standings},
    text::count,
};

/// Finishes the run in `folder`, whose plan is `plan`.
pub fn go_on(
    folder: RunFolder,
    plan: Plan,
    output: &OutputOptions,
    changes: &Changes,
    only: Option<u32>,
) -> Result<()> {
    if plan.is_split() && (changes.replay_changed || changes.add_late) {
        return Err(usage!(
            "the entrants of one shard cannot change; `dealer merge --partial` the shards first"
        ));
    }
    let contest = Contest::new(plan)?;
    contest.check_number(only)?;
    if contest.plan.workdir.is_dir() {
        let workdir = &contest.plan.workdir;
        std::env::set_current_dir(workdir)
            .with_context(|| format!("cannot enter {}", workdir.display()))?;
    }
    let scratch = files::temporary_folder()?;
    let news = News::gather(&contest.plan, scratch.path(), folder.dir())?;
    let needs_source =
        changes.add_late || (changes.replay_changed && !news.calls_for_play(changes));
    if let Some(source) =
        contest.plan.submissions.as_ref().filter(|it| needs_source && !it.exists())
    {
        let source = source.display();
        return Err(usage!(
            "{source} is gone; say where the submissions are now with --submissions"
        ));
    }
    news.tell(&contest.plan, changes);
    if only.is_none()
        && !news.calls_for_play(changes)
        && let Some(standings) = finished(folder.dir(), &contest)?
    {
        return finish(&folder, &contest, Conclusion { standings, interrupted: false }, output);
    }

    let mut plan = contest.plan;
    let secrets = plan.secrets.iter().chain(&plan.submissions).map(PathBuf::as_path);
    let builder = Builder::new(
        &plan.limits,
        &secrets.chain([folder.dir(), scratch.path()]).collect::<Vec<_>>(),
    )?;
    let contenders =
        Reassembly { folder: &folder, builder: &builder, changes, news }.gather(&mut plan)?;
    let contest = Contest::new(plan)?;
    if only.is_none() {
        folder.write_plan(&contest.plan)?;
    }
    drop(scratch);
    play_out(folder, &contest, contenders, builder, output, only)
}

/// The standings, if every game has been played. Its bots are then not needed.
fn finished(dir: &Path, contest: &Contest) -> Result<Option<Standings>> {
    let planned = contest.games_in_shard();
    // A comparison may end early. For the rest, counting lines is quick and settles most cases.
    if Comparison::of(&contest.plan).is_some()
        || Journal::index(dir, contest)?.games() < planned as usize
    {
        return Ok(None);
    }
    let mut standings = Standings::new(contest.plan.entrants.len());
    Journal::read(dir, contest, |record| {
        standings.add(&record);
        Ok(())
    })?;
    Ok(Some(standings).filter(|standings| standings.games >= planned.into()))
}

fn finish(
    folder: &RunFolder,
    contest: &Contest,
    conclusion: Conclusion,
    output: &OutputOptions,
) -> Result<()> {
    if contest.plan.is_tournament() && !conclusion.interrupted {
        let page = html::Options::for_refreshing(folder.dir());
        return publish(folder.dir(), contest, output.format, &page);
    }
    print_standings(contest, conclusion, output.format)
}

/// Plays what the folder lacks, and reports.
pub fn play_out(
    mut folder: RunFolder,
    contest: &Contest,
    contenders: Vec<Contender>,
    builder: Builder,
    output: &OutputOptions,
    only: Option<u32>,
) -> Result<()> {
    let field = Field::new(contest, contenders, builder.sandbox, output.jobs)?;
    let again = format!("dealer resume {}", shell_words::quote(&folder.dir().to_string_lossy()));
    if only.is_some() {
        let conclusion = run::conduct(field, None, only, &output.commentary(Some(1), again), None)?;
        return print_standings(contest, conclusion, output.format);
    }
    let is_plain = matches!(contest.plan.design, Design::OneTable { .. });
    if contest.plan.is_tournament() {
        let (games, bots) =
            (count(contest.games_in_shard(), "game"), count(contest.plan.entrants.len(), "bot"));
        console::note(&format!("Playing: {games} in all, between {bots}…"));
    }
    let commentary = output.commentary(is_plain.then(|| contest.games_in_shard()), again.clone());
    let mut comparison = Comparison::of(&contest.plan);
    let mut judge = comparison.as_mut().map(|comparison| |record: &_| comparison.offer(record));
    let conclusion = run::conduct(
        field,
        Some(&mut folder),
        None,
        &commentary,
        judge.as_mut().map(|judge| judge as _),
    )?;
    if conclusion.interrupted {
        console::note(&format!("Interrupted; `{again}` plays the rest."));
    }
    if !contest.plan.is_tournament() && folder.dir().join(html::FILE).exists() {
        console::note("The run folder's report is from before; `dealer report` writes it again.");
    }
    match comparison {
        Some(comparison) => print_comparison(contest, comparison, &conclusion, output.format),
        None => finish(&folder, contest, conclusion, output),
    }
}
