//! Solves the messages that one seat was sent.

use anyhow::Result;
use dealer_common::{bad_input, json::FORMAT, text::printable};
use dealer_engine::players::EXPERT;
use dealer_games::analysis::{NotebookJson, Outlook, Sheet};
use dealer_report::position::{self, Position};
use serde::Serialize;
use serde_json::Value;

use super::sheet::{grid, likeliest};
use crate::{args::TextOrJson, console};

/// Solves the messages in `text` and returns the output. `name` is the file's name, for error
/// messages.
pub fn solve(name: &str, text: &str, format: TextOrJson) -> Result<String> {
    let position = position::read(text).map_err(|remark| bad_input!("{name}, {remark}"))?;
    for warning in &position.warnings {
        console::warn(&printable(&format!("{name}, {warning}")));
    }
    let (sheet, outlook) = (position.tracker.sheet(), position.tracker.advise(&EXPERT));
    let outlook = outlook.ok_or_else(|| bad_input!("{name}: the facts contradict each other"))?;
    Ok(match format {
        TextOrJson::Text => page(&position, &sheet, &outlook),
        TextOrJson::Json => document(&position, &sheet, &outlook)? + "\n",
    })
}

fn page(position: &Position, sheet: &Sheet, outlook: &Outlook) -> String {
    let seats = 0..sheet.seats.first().map_or(0, Vec::len);
    let seats: Vec<String> = seats.map(|seat| format!("Seat {seat}")).collect();
    let precision = if sheet.exact {
        "Every deal that fits the facts counts once."
    } else {
        "There are too many deals to count, so the percentages are estimates."
    };
    format!(
        "{}\n`yes` and `-` are proven. {precision}\n{}\nBest next move: {}\n",
        grid(sheet, &outlook.categories, &seats, Some(position.seat)),
        likeliest(&outlook.likeliest, outlook.chance, sheet.exact),
        printable(&outlook.advice)
    )
}

fn document(position: &Position, sheet: &Sheet, outlook: &Outlook) -> Result<String> {
    #[derive(Serialize)]
    struct Document<'a> {
        format: u32,
        game: &'a str,
        #[serde(flatten)]
        notebook: NotebookJson<'a>,
        best_move: &'a Value,
    }

    Ok(serde_json::to_string(&Document {
        format: FORMAT,
        game: position.game.name(),
        notebook: NotebookJson::new(sheet, &outlook.likeliest, outlook.chance),
        best_move: &outlook.best_move,
    })?)
}
