//! The result of `dealer tune`, as text and as files.

mod page;
mod path;

use std::path::Path;

use dealer_common::{
    Context, Result, bad_input,
    files::{read_text, write_atomically},
    text::{count, list, percent, printable, table},
};
use dealer_results::tuning::{Confirmation, Score, Tuning, Variant, Verdict};

use crate::{comparison::few_distinct_games, html::escape};

const FILE: &str = "tuning.json";
const FILE_LIMIT: u64 = 16 << 20;
const HEADERS: [&str; 7] =
    ["Value", ">Games", ">Win rate", ">Score", ">95% interval", "Search", "Faults"];

pub fn text(tuning: &Tuning) -> String {
    let table = table(&HEADERS, rows(tuning));
    let lines = conclusion(tuning).into_iter().map(|line| printable(&line) + "\n");
    format!("\n{table}\n{}", lines.collect::<String>())
}

pub fn json(tuning: &Tuning) -> Result<String> {
    Ok(serde_json::to_string(tuning).context("cannot encode the sweep")? + "\n")
}

/// Reads `tuning.json`, or returns `None` if `dir` holds no sweep.
pub fn read(dir: &Path) -> Result<Option<Tuning>> {
    let path = dir.join(FILE);
    if !path.exists() {
        return Ok(None);
    }
    serde_json::from_str(&read_text(&path, FILE_LIMIT)?)
        .map_err(|error| bad_input!("{} is damaged: {error}", path.display()))
}

/// Writes `tuning.json` and `report.html`.
pub fn write(dir: &Path, tuning: &Tuning) -> Result<()> {
    write_atomically(&dir.join(FILE), json(tuning)?.as_bytes())?;
    write_atomically(&dir.join(crate::html::FILE), page::render(tuning).as_bytes())
}

/// The highest score comes first.
fn rows(tuning: &Tuning) -> impl Iterator<Item = Vec<String>> {
    let mut variants: Vec<&Variant> = tuning.variants.iter().collect();
    variants.sort_by(|a, b| b.score.score.total_cmp(&a.score.score));
    variants.into_iter().map(|variant| row(tuning, variant))
}

fn row(tuning: &Tuning, variant: &Variant) -> Vec<String> {
    let fate = match (variant.dropped_in_round, is_best(tuning, variant)) {
        _ if let Some(round) = variant.round => format!("centre of round {round}"),
        (_, true) => "best".to_owned(),
        (Some(round), _) => format!("dropped in round {round}"),
        (None, _) if !tuning.ranges.is_empty() => "finalist".to_owned(),
        (None, _) => "kept".to_owned(),
    };
    let faults = list(variant.faults.iter().map(|(kind, times)| format!("{times} {kind}")));
    vec![
        variant.name.clone(),
        variant.games.to_string(),
        percent(variant.wins as f64 / variant.games.max(1) as f64),
        format!("{:.3}", variant.score.score),
        interval(variant.score),
        fate,
        if faults.is_empty() { "-".to_owned() } else { faults },
    ]
}

fn is_best(tuning: &Tuning, variant: &Variant) -> bool {
    tuning.confirmation.as_ref().is_some_and(|it| it.best.name == variant.name)
        && why_no_best(tuning).is_none()
}

fn interval(score: Score) -> String {
    format!("{:.3} to {:.3}", score.score_low, score.score_high)
}

/// The sentences under the table.
fn conclusion(tuning: &Tuning) -> Vec<String> {
    let Tuning { games, game, against, seed, .. } = tuning;
    let kind = if tuning.ranges.is_empty() { "sweep" } else { "search" };
    let mut lines = match &tuning.confirmation {
        Some(confirmation) => {
            why_no_best(tuning).map_or_else(|| verdict(confirmation), |why| vec![why.into()])
        }
        None => vec![format!("The {kind} was interrupted, so no value is confirmed.")],
    };
    if tuning.opponent_forfeits > 0 {
        let forfeits = count(tuning.opponent_forfeits, "game");
        lines
            .push(format!("An opponent forfeited {forfeits}, which raises every variant's score."));
    }
    lines.push(format!(
        "{} of {game} against {}. Seed: {seed}",
        count(*games, "game"),
        list(against)
    ));
    lines
}

/// Returns the reason, if there is one, why the games cannot show any value to be the best.
fn why_no_best(
    Tuning { variants, ranges, confirmation, opponent_forfeits, games, .. }: &Tuning,
) -> Option<&'static str> {
    let result = |it: &Variant| (it.games, it.wins, it.score.score);
    // A search's rows are of different deals, so it is its path that shows whether values matter.
    let are_alike = match ranges.is_empty() {
        true => variants.iter().all(|it| result(it) == result(&variants[0])),
        false => ranges.iter().all(|range| range.path.iter().all(|it| *it == range.path[0])),
    };
    if variants.iter().all(|it| it.faults.values().sum::<u64>() >= it.games) {
        Some(
            "Every variant forfeited every game, so none is the best. `dealer check` explains a fault.",
        )
    } else if opponent_forfeits >= games {
        Some("An opponent forfeited every game, so no variant is the best.")
    } else if confirmation.as_ref()?.difference == 0.0 && are_alike {
        Some(
            "Every variant had the very same results, so none is the best. Does the bot use its value? \
             In a cooperative game, use `dealer compare --apart`.",
        )
    } else {
        None
    }
}

fn verdict(confirmation: &Confirmation) -> Vec<String> {
    let Confirmation { best, runner_up, difference, difference_low, difference_high, .. } =
        confirmation;
    let (first, second) = (&best.name, &runner_up.name);
    let verdict = match confirmation.verdict {
        Verdict::Confirmed => format!("That confirms {first} as better than {second}."),
        Verdict::Overturned => format!("So {first} is better, though {second} led the search."),
        Verdict::Undecided if confirmation.distinct_games.is_some() => {
            format!("So {first} is not clearly better than {second}.")
        }
        Verdict::Undecided => {
            format!("So {first} is not clearly better than {second}; more --games may decide it.")
        }
    };
    let mut lines = vec![
        format!(
            "On {}, {first} scores {:.3} (95% interval {}), and the runner-up, {second}, scores {:.3}.",
            count(confirmation.games, "fresh deal"),
            best.score.score,
            interval(best.score),
            runner_up.score.score,
        ),
        format!(
            "The difference is {difference:+.3} ({difference_low:+.3} to {difference_high:+.3}). {verdict}"
        ),
    ];
    lines.extend(confirmation.distinct_games.map(few_distinct_games));
    lines.push(match confirmation.verdict {
        Verdict::Undecided => format!("Best in the search, but not confirmed: {}", best.command),
        _ => format!("Best: {}", best.command),
    });
    lines
}
