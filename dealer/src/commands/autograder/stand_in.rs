//! Plays a known bot in the student's place, to learn what must not depend on any one student.

use std::path::Path;

use anyhow::{Context, Result};
use dealer_classroom::marks::{Measure, Scale, ScaleSpec};
use dealer_engine::{Runtime, tournament::Settings};
use dealer_results::stats::Summary;

use super::{
    LACKING_FILES,
    grader::{prepare, rehearse},
};
use crate::outcome;

/// It is fixed, so that `--grade` and the zip agree on a scale. No student meets these deals.
const SEED: &str = "the deals of a bot in the student's place";
/// A random bot soon loses to the staff, if anyone can lose.
const GAMES_TO_SEE_A_LOSS: u32 = 6;

/// The results of a gauntlet whose last entrant, and only candidate, is `bot`.
fn play(gauntlet: &Settings, bot: &str, dir: &Path, runtime: &Runtime) -> Result<Summary> {
    let mut settings =
        Settings { submissions: None, entrants: vec![bot.to_owned()], ..gauntlet.clone() };
    settings.game.seed = Some(SEED.to_owned());
    let conclusion = prepare(settings, dir, runtime)?.play(&mut ())?;
    outcome::status(&conclusion)?;
    Ok(conclusion.summary)
}

/// Looks up each staff bot that `scale` names as the result that it gets as a submission. Its result
/// against the student would give each student another scale.
pub fn measure_scale(
    scale: &ScaleSpec,
    by: Measure,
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
            let summary = play(gauntlet, bot, &scratch.join(format!("staff-{place}")), runtime)
                .with_context(|| format!("--scale: cannot measure {name}"))?;
            result = by.of(&summary, summary.standings.tallies.len() - 1);
        }
        results.push((name, result));
    }
    Ok(scale.resolve(&results)?)
}

/// Whether one side of this game can beat another. The games of a student who always draws look just
/// like those of a cooperative game.
pub fn has_rivals(gauntlet: &Settings, scratch: &Path, runtime: &Runtime) -> bool {
    let few = Settings { games_per_bot: Some(GAMES_TO_SEE_A_LOSS), ..gauntlet.clone() };
    let summary = play(&few, "builtin:random", &scratch.join("random"), runtime);
    summary.is_ok_and(|it| it.standings.has_rivals())
}
