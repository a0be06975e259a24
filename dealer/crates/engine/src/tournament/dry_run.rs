//! What a tournament would do, without playing anything.

use std::path::Path;

use dealer_common::{
    Result,
    json::{FORMAT, rounded},
    text::{count, list, table},
};
use dealer_games::seed::Seed;
use dealer_results::{Cell, HandIn, schedule::Schedule, stats::Z95};
use serde_json::{Value, json};

use super::{
    Settings,
    preview::{Preview, Row},
};
use crate::bots;

pub struct DryRun {
    game: String,
    /// With the staff's bots first.
    preview: Preview,
    cells: Vec<Cell>,
    games: u32,
    /// How many games each entrant plays.
    each: u64,
    margin: f64,
}

impl DryRun {
    pub fn new(settings: &Settings, submissions: &[Row], workdir: &Path) -> Result<Self> {
        let mut preview = Preview { rows: submissions.to_vec(), ..Preview::default() };
        let staff = |spec: &String| {
            let (name, how) = match bots::split_name(spec, workdir) {
                (Some(name), bot) => (name, format!("given by you: {bot}")),
                (None, bot) => (bot, "given by you".to_owned()),
            };
            Row { name: name.to_owned(), found: Ok(how), hand_in: HandIn::default() }
        };
        preview.rows.splice(..0, settings.commands()?.iter().map(staff));
        preview.rows.sort_by_key(|row| row.found.is_err());
        let entrants = preview.rows.iter().filter(|row| row.found.is_ok()).count();
        let (game, cells) = dealer_games::check_early(settings.game.game.as_ref(), |game| {
            settings.cells(game, entrants)
        })?;
        let design = settings.design(entrants, &cells)?;
        let seats: Vec<usize> = cells.iter().map(Cell::side_count).collect();
        let games = Schedule::new(&design, entrants, seats.clone(), Seed::new(""))?.total();

        let in_cell = |&seats: &usize| design.games_in_cell(seats);
        let each: u64 = seats.iter().map(in_cell).sum();
        // The variance of the number of wins, for a bot that wins its even share of games.
        let variance = |size: &usize| {
            let share = 1.0 / (*size).max(2) as f64;
            in_cell(size) as f64 * share * (1.0 - share)
        };
        let margin = Z95 * seats.iter().map(variance).sum::<f64>().sqrt() / each as f64;

        Ok(Self { game: game.name().to_owned(), preview, cells, games, each, margin })
    }

    /// Adds what `class` says besides its rows.
    pub(super) fn of_class(self, class: Preview) -> Self {
        Self { preview: Preview { rows: self.preview.rows, ..class }, ..self }
    }

    pub fn json(&self) -> Value {
        let Self { game, preview, cells, games, each, margin } = self;
        let cells: Vec<_> =
            cells.iter().map(|it| json!({"seats": it.seats, "rules": it.rules})).collect();
        let mut document = json!({
            "format": FORMAT, "game": game, "cells": cells, "games": games, "games_per_bot": each,
            "margin_of_error": rounded(*margin),
        });
        preview.add_json(&mut document);
        document
    }

    pub fn text(&self) -> String {
        let Self { game, preview, cells, games, each, margin } = self;
        let rows = preview.rows.iter().map(|Row { name, found, .. }| {
            vec![name.clone(), found.clone().unwrap_or_else(|why| format!("excluded: {why}"))]
        });
        let entrants = preview.rows.iter().filter(|row| row.found.is_ok()).count();
        let done = match preview.has_started {
            true => {
                "Only submissions with several programs were built and started. Nothing was played."
            }
            false => "Nothing was built or played.",
        };
        let sizes =
            list(cells.iter().map(|cell| cell.seats).collect::<std::collections::BTreeSet<_>>());
        // An entrant that plays alone has nobody to beat.
        let precision = match cells.iter().all(|cell| cell.side_count() == 1) {
            true => String::new(),
            false => format!(
                "Expect a margin of error of ±{:.1} percentage points on a win rate (95%); \
                 four times the games would halve it.\n",
                margin * 100.0
            ),
        };
        format!(
            "{}\n{}{} of {game} for {}, in {} with {sizes} seats: {each} games each.\n{precision}{done}\n",
            table(&["Entrant", "Found"], rows),
            preview.notes(),
            count(*games, "game"),
            count(entrants, "entrant"),
            count(cells.len(), "cell"),
        )
    }
}
