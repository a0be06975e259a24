//! Plays a known bot in the student's place, to learn what must not depend on any one student.

use std::path::Path;

use anyhow::{Context, Result};
use dealer_classroom::marks::{Marking, Scale, ScaleSpec};
use dealer_engine::{Runtime, runner::Conclusion, tournament::Settings};
use dealer_results::{Plan, Results, RunConfig, RunResults, stats::Detail};

use super::rehearsal::{LACKING_FILES, prepare, rehearse};
use crate::outcome;

/// It is fixed, so that `--grade` and the zip agree on a scale. No student meets these deals.
const SEED: &str = "the deals of a bot in the student's place";
/// A random bot soon loses to the staff, if anyone can lose.
const GAMES_TO_SEE_A_LOSS: u32 = 6;

/// Plays a gauntlet whose last entrant, and only candidate, is `bot`.
fn play(gauntlet: &Settings, bot: &str, dir: &Path, runtime: &Runtime) -> Result<Conclusion> {
    let mut settings =
        Settings { submissions: None, entrants: vec![bot.to_owned()], ..gauntlet.clone() };
    settings.game.seed = Some(SEED.to_owned());
    let conclusion = prepare(settings, dir, runtime)?.play(&mut ())?;
    outcome::status(&conclusion)?;
    Ok(conclusion)
}

/// Looks up each staff bot that `scale` names as the result that it gets as a submission. Its result
/// against the student would give each student another scale.
pub fn measure_scale(
    scale: &ScaleSpec,
    marking: &Marking,
    gauntlet: &Settings,
    scratch: &Path,
    runtime: &Runtime,
) -> Result<Scale> {
    let plan = rehearse(gauntlet, &scratch.join("names"), runtime).context(LACKING_FILES)?;
    let mut results = Vec::new();
    for (place, (bot, entrant)) in gauntlet.staff()?.iter().zip(&plan.entrants).enumerate() {
        let name = entrant.name.as_str();
        let mut result = None;
        if scale.names().any(|it| it == name) {
            let dir = scratch.join(format!("staff-{place}"));
            let played = play(gauntlet, bot, &dir, runtime)
                .with_context(|| format!("--scale: cannot measure {name}"))?;
            let summary = results_for(marking, played, gauntlet, &dir, runtime)?
                .read(Detail::Full, &mut ())?;
            result = marking.by.of(&summary, summary.standings.tallies.len() - 1);
        }
        results.push((name, result));
    }
    Ok(scale.resolve(&results)?)
}

/// The results of the gauntlet that was `played` in `dir`. The games of a bot that always draws look
/// just like those of a cooperative game, so other bots then show whether anyone can lose.
pub fn results_for(
    marking: &Marking,
    played: Conclusion,
    gauntlet: &Settings,
    dir: &Path,
    runtime: &Runtime,
) -> Result<RunResults> {
    let mut config = played.config;
    if played.summary.standings.is_ranked_by_points() && marking.needs_rivals() {
        let few = Settings { games_per_bot: Some(GAMES_TO_SEE_A_LOSS), ..gauntlet.clone() };
        // The random bot cannot move in every game, but then one staff bot may lose to another.
        let bots = ["builtin:random"].into_iter().chain(gauntlet.bots.iter().map(String::as_str));
        let has_rivals = bots.enumerate().any(|(place, bot)| {
            let trial = play(&few, bot, &dir.with_extension(format!("trial-{place}")), runtime);
            trial.is_ok_and(|it| it.summary.standings.has_rivals())
        });
        let plan = Plan { has_rivals, ..config.plan.clone() };
        config = RunConfig::new(plan, config.game.clone())?.into();
    }
    Ok(RunResults::new(dir, config, runtime.monitor()))
}
