//! Goes on with a run whose referee has changed.

use std::{collections::HashMap, path::Path, sync::Arc};

use dealer_common::{
    Error, Result, bad_input,
    text::{count, printable},
};
use dealer_games::{Game, Outcome};
use dealer_process::Runtime;
use dealer_results::{
    EarlierReferee, Journal, KeptReferee, Plan, Record, RunConfig, RunFolder,
    replay::{Replay, judge_again},
};

use super::{differences::Changes, rewrite::rewrite};
use crate::referee::{RefereeGame, Source, describe, keep, original, reopen};

/// The run with the referee that gave `record` its result, if that has been replaced since.
pub fn with_referee_of_game(
    config: &RunConfig,
    record: &Record,
    dir: &Path,
    runtime: &Runtime,
) -> Result<Option<RunConfig>> {
    let (plan, game) = (&config.plan, (record.number, record.edition));
    let Some(earlier) = plan.earlier_referees.iter().find(|it| it.games.contains(&game)) else {
        return Ok(None);
    };
    let game = reopen(runtime, dir, plan, &earlier.referee)?;
    let plan = Plan { referee: Some(earlier.referee.clone()), ..plan.clone() };
    RunConfig::new(plan, Arc::new(game)).map(Some)
}

/// Switches to a changed referee if it judges the finished games as before, or if `changes` ask for
/// that. If `only` one game is to be played, nothing is recorded, and the changed referee judges it
/// only if it has no result yet.
pub fn follow_changes(
    config: RunConfig,
    folder: &mut RunFolder,
    changes: &Changes,
    only: Option<u32>,
    runtime: &Runtime,
) -> Result<RunConfig> {
    let (plan, monitor) = (&config.plan, runtime.monitor());
    let Some(kept) = &plan.referee else { return Ok(config) };
    let source = original(runtime, plan, kept).filter(|(_, hash)| *hash != kept.hash);
    let changed = format!("the referee {} has changed since the run began", printable(&kept.given));
    let old = Arc::new(RunConfig::new(plan.clone(), config.game.clone())?);
    if let Some(number) = only
        && let Ok(record) = Journal::index(folder.dir(), &old, monitor)?.get(number)
    {
        if source.is_some() {
            monitor
                .warn(&format!("{changed}: the version that gave this game its result judges it"));
        }
        return Ok(with_referee_of_game(&config, &record, folder.dir(), runtime)?.unwrap_or(config));
    }
    let Some((source, _)) = source else { return Ok(config) };
    let mut new = match with_referee(plan, kept, source, runtime) {
        Ok(new) => new,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => {
            monitor.warn(&format!(
                "{changed}, and does not fit it, so the kept copy still judges: {error}"
            ));
            return Ok(config);
        }
    };
    if only.is_some() {
        monitor.warn(&format!("{changed}: the new version judges this game"));
        return Ok(new);
    }
    monitor.note("The referee has changed; judging the finished games again…");
    let Judgement { differing, new_outcomes } = Judgement::of(&old, &new, folder.dir(), runtime)?;
    let mut text = format!("{changed}, and judges every finished game as before, so it takes over");
    let is_rescoring = !differing.is_empty() && new_outcomes.len() == differing.len();
    if let Some((first, _)) = differing.iter().min() {
        let games = count(differing.len(), "finished game");
        text = format!("{changed}, and judges {games} differently, such as game {first}: ");
        if changes.replays_all() && is_rescoring {
            text += "only the scoring has changed, so the recorded moves are scored again";
            new.plan.earlier_referees.clear();
        } else if changes.replays_all() {
            text += "all games are to be played again, on fresh deals";
            let edition = plan.unseen_edition();
            new.plan.entrants.iter_mut().for_each(|entrant| entrant.edition = edition);
            new.plan.referee.iter_mut().for_each(|it| it.revision = it.revision.wrapping_add(1));
            new.plan.earlier_referees.clear();
        } else if changes.keep_games {
            text += "their results stand, as the earlier version gave them";
            let earlier = EarlierReferee { referee: kept.clone(), games: differing };
            new.plan.earlier_referees.push(earlier);
        } else {
            let remedy = if is_rescoring { "score the recorded moves" } else { "play all games" };
            monitor.warn(&format!(
                "{text}the copy in the run folder still judges; --replay-changed would {remedy} again \
                 with the new version, and --keep-games would use it only for the games that are left"
            ));
            return Ok(config);
        }
    }
    monitor.warn(&text);
    keep(&new, folder, runtime)?;
    if changes.replays_all() && is_rescoring {
        rewrite(folder, &old, &new.plan, monitor, |record| {
            Some(match new_outcomes.get(&record.number).cloned() {
                Some(Outcome { ranks, winners, rounds, points }) => {
                    Record { ranks, winners, rounds, points, ..record }
                }
                None => record,
            })
        })?;
    } else {
        folder.write_plan(&new.plan)?;
    }
    Ok(new)
}

fn with_referee(
    plan: &Plan,
    kept: &KeptReferee,
    source: Source,
    runtime: &Runtime,
) -> Result<RunConfig> {
    let game = RefereeGame::start(runtime, source, kept.timeout_ms)?;
    if game.name() != plan.game {
        return Err(bad_input!("it is now the referee of {}", game.name()));
    }
    if game.sides() != kept.description.sides {
        return Err(bad_input!("it now has other sides"));
    }
    let referee = describe(&game)?.map(|new| KeptReferee { revision: kept.revision, ..new });
    let mut plan = Plan { referee, ..plan.clone() };
    // A round limit that came from the old version must not outlive it.
    for cell in plan.cells.iter_mut().filter(|it| it.max_rounds == kept.description.max_rounds) {
        cell.max_rounds = None;
    }
    RunConfig::new(plan, Arc::new(game))
}

/// What a changed referee makes of the finished games.
#[derive(Default)]
struct Judgement {
    /// The number and the edition of each game in which it gives other points, or tells the seats
    /// something else.
    differing: Vec<(u32, u32)>,
    /// The new results of those in which the seats are told the same until the end. The bots would
    /// have made the same moves in them.
    new_outcomes: HashMap<u32, Outcome>,
}

impl Judgement {
    fn of(old: &Arc<RunConfig>, new: &RunConfig, dir: &Path, runtime: &Runtime) -> Result<Self> {
        let (mut judgement, monitor) = (Self::default(), runtime.monitor());
        Journal::index(dir, old, monitor)?.visit(monitor, &mut |record| {
            let now = judge_again(new, &record).filter(|now| match judge_again(old, &record) {
                Some(before) => heard_in_play(&before).eq(heard_in_play(now)),
                None => record.has_outcome(&now.outcome),
            });
            if now.as_ref().is_none_or(|now| !record.has_outcome(&now.outcome)) {
                judgement.differing.push((record.number, record.edition));
                judgement.new_outcomes.extend(now.map(|now| (record.number, now.outcome)));
            }
            monitor.check_cancelled()
        })?;
        Ok(judgement)
    }
}

/// What each seat was sent up to its last request. Later notices cannot have changed a move.
fn heard_in_play(replay: &Replay) -> impl Iterator<Item = &[String]> {
    replay.sent.iter().enumerate().map(|(seat, lines)| {
        let last = replay.events.iter().rfind(|event| event.seat == seat && !event.by_dealer);
        &lines[..last.map_or(0, |event| lines.len().min(event.sent_before[seat] + 1))]
    })
}
