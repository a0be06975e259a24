//! What a tournament would do, without building or playing anything.

use std::path::Path;

use dealer_common::{
    Result,
    json::{FORMAT, rounded},
    text::{count, list, table},
};
use dealer_games::seed::Seed;
use dealer_results::{
    Cell,
    schedule::{Design, Schedule},
    stats::Z95,
};
use dealer_submissions::Submission;
use serde_json::{Value, json};

use super::Settings;
use crate::bots;

pub struct DryRun {
    game: String,
    /// Each entrant's name, and how it would be built and run.
    found: Vec<(String, String)>,
    /// Each name, and the reason.
    excluded: Vec<(String, String)>,
    cells: Vec<Cell>,
    games: u32,
    /// How many games each entrant plays.
    each: u64,
    margin: f64,
}

impl DryRun {
    pub fn new(settings: &Settings, submissions: &[Submission], workdir: &Path) -> Result<Self> {
        let staff = settings.staff()?;
        let mut found: Vec<(String, String)> = staff
            .iter()
            .map(|spec| match bots::split_name(spec, workdir) {
                (Some(name), bot) => (name.to_owned(), format!("given by you: {bot}")),
                (None, bot) => (bot.to_owned(), "given by you".to_owned()),
            })
            .collect();
        let mut excluded = Vec::new();
        for Submission { name, path, .. } in submissions {
            match bots::split_host_trouble(dealer_submissions::inspect(path))? {
                Ok(Ok(how)) => found.push((name.clone(), how)),
                Ok(Err(rejection)) => excluded.push((name.clone(), rejection.reason)),
                Err(reason) => found.push((name.clone(), format!("postponed: {reason}"))),
            }
        }
        let (game, cells) = dealer_games::check_early(settings.game.game.as_ref(), |game| {
            settings.cells(game, found.len())
        })?;
        let design = settings.design(found.len(), &cells)?;
        let seats: Vec<usize> = cells.iter().map(|cell| cell.seats).collect();
        let games = Schedule::new(&design, found.len(), seats.clone(), Seed::new(""))?.total();

        let (Design::League { games_per_bot } | Design::Gauntlet { games_per_bot, .. }) = design
        else {
            unreachable!("a tournament has one of these designs")
        };
        let in_cell = |&seats: &usize| u64::from(games_per_bot).next_multiple_of(seats as u64);
        let each: u64 = seats.iter().map(in_cell).sum();
        // The variance of the number of wins, for a bot that wins its even share of games.
        let variance = |size: &usize| {
            let share = 1.0 / (*size).max(2) as f64;
            in_cell(size) as f64 * share * (1.0 - share)
        };
        let margin = Z95 * seats.iter().map(variance).sum::<f64>().sqrt() / each as f64;

        Ok(Self { game: game.name().to_owned(), found, excluded, cells, games, each, margin })
    }

    pub fn json(&self) -> Value {
        let Self { game, found, excluded, cells, games, each, margin } = self;
        let entrants: Vec<_> =
            found.iter().map(|(name, how)| json!({"name": name, "found": how})).collect();
        let excluded: Vec<_> =
            excluded.iter().map(|(name, why)| json!({"name": name, "reason": why})).collect();
        let cells: Vec<_> =
            cells.iter().map(|it| json!({"seats": it.seats, "rules": it.rules})).collect();
        json!({
                    "format": FORMAT, "game": game, "entrants": entrants, "excluded": excluded,
                    "cells": cells, "games": games, "games_per_bot": each,
                    "margin_of_error": rounded(*margin),
        })
    }

    pub fn text(&self) -> String {
        let Self { game, found, excluded, cells, games, each, margin } = self;
        let rows = found.iter().map(|(name, how)| vec![name.to_string(), how.clone()]);
        let rejected =
            excluded.iter().map(|(name, why)| vec![name.to_string(), format!("excluded: {why}")]);
        let sizes =
            list(cells.iter().map(|cell| cell.seats).collect::<std::collections::BTreeSet<_>>());
        format!(
            "{}\n{} of {game} for {}, in {} with {sizes} seats: {each} games each.\n\
         Expect a margin of error of ±{:.1} percentage points on a win rate (95%); \
         four times the games would halve it.\nNothing was built or played.\n",
            table(&["Entrant", "Found"], rows.chain(rejected)),
            count(*games, "game"),
            count(found.len(), "entrant"),
            count(cells.len(), "cell"),
            margin * 100.0,
        )
    }
}
