//! What a tournament would do, without building or playing anything.

use anyhow::Result;
use serde_json::json;

use super::Settings;
use crate::{
    bots, games,
    intake::{self, Submission},
    report::{
        Format,
        json::{FORMAT, rounded},
    },
    schedule::{Design, Schedule},
    seed::Seed,
    stats::Z95,
    text::{count, list, table},
};

pub fn dry_run(settings: &Settings, submissions: &[Submission], format: Format) -> Result<String> {
    let staff = settings.staff()?;
    let mut found: Vec<(&str, String)> = staff
        .iter()
        .map(|spec| match bots::split_name(spec) {
            (Some(name), bot) => (name, format!("given by you: {bot}")),
            (None, bot) => (bot, "given by you".to_owned()),
        })
        .collect();
    let mut excluded = Vec::new();
    for Submission { name, path, .. } in submissions {
        match intake::inspect(path)? {
            Ok(how) => found.push((name, how)),
            Err(rejection) => excluded.push((name, rejection.reason)),
        }
    }
    let (game, cells) =
        games::check_early(settings.game.named_game()?, |game| settings.cells(game, found.len()))?;
    let design = settings.design(found.len(), &cells)?;
    let seats: Vec<usize> = cells.iter().map(|cell| cell.seats).collect();
    let games = Schedule::new(&design, found.len(), seats.clone(), Seed::new(""))?.total();

    let (Design::League { games_per_bot } | Design::Gauntlet { games_per_bot, .. }) = design else {
        unreachable!("a tournament has one of these designs")
    };
    let in_cell = |&seats: &usize| u64::from(games_per_bot).next_multiple_of(seats as u64);
    let each: u64 = seats.iter().map(in_cell).sum();
    // That of a bot which wins its even share.
    let variance = |size: &usize| {
        let share = 1.0 / (*size).max(2) as f64;
        in_cell(size) as f64 * share * (1.0 - share)
    };
    let margin = Z95 * seats.iter().map(variance).sum::<f64>().sqrt() / each as f64;

    if format == Format::Json {
        let entrants: Vec<_> =
            found.iter().map(|(name, how)| json!({"name": name, "found": how})).collect();
        let excluded: Vec<_> =
            excluded.iter().map(|(name, why)| json!({"name": name, "reason": why})).collect();
        let cells: Vec<_> =
            cells.iter().map(|it| json!({"seats": it.seats, "rules": it.rules})).collect();
        let document = json!({
            "format": FORMAT, "game": game.name(), "entrants": entrants, "excluded": excluded,
            "cells": cells, "games": games, "games_per_bot": each,
            "margin_of_error": rounded(margin),
        });
        return Ok(format!("{document}\n"));
    }
    let rows = found.iter().map(|(name, how)| vec![name.to_string(), how.clone()]);
    let rejected =
        excluded.iter().map(|(name, why)| vec![name.to_string(), format!("excluded: {why}")]);
    let sizes = list(seats.iter().collect::<std::collections::BTreeSet<_>>());
    Ok(format!(
        "{}\n{} of {} for {}, in {} with {sizes} seats: {each} games each.\n\
         Expect a margin of error of ±{:.1} percentage points on a win rate (95%); \
         four times the games would halve it.\nNothing was built or played.\n",
        table(&["Entrant", "Found"], rows.chain(rejected)),
        count(games, "game"),
        game.name(),
        count(found.len(), "entrant"),
        count(cells.len(), "cell"),
        margin * 100.0,
    ))
}
