//! `dealer solve`.

use std::path::PathBuf;

use anyhow::Result;
use dealer_common::{
    bad_input,
    json::FORMAT,
    text::{list, printable, table},
};
use dealer_games::{
    analysis::{NotebookJson, Outlook, Sheet},
    position::{self, Position},
};
use serde::Serialize;
use serde_json::Value;

use crate::{args::TextOrJson, console, input::read_text_or_stdin};

const SIZE_LIMIT: u64 = 16 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dealer replay results 7 --seat 0 --format json | head -20 | dealer solve -"
)]
pub struct Args {
    /// The messages that one seat was sent, one a line, or a one-shot document; `-` is stdin
    file: PathBuf,
    /// How the notebook is printed
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn execute(Args { file, format }: Args) -> Result<()> {
    let (name, text) = read_text_or_stdin(&file, SIZE_LIMIT)?;
    let position = position::read(&text).map_err(|remark| bad_input!("{name}, {remark}"))?;
    for warning in &position.warnings {
        console::warn(&printable(&format!("{name}, {warning}")));
    }
    let (sheet, outlook) = (position.tracker.sheet(), position.tracker.outlook());
    let outlook = outlook.ok_or_else(|| bad_input!("{name}: the facts contradict each other"))?;
    Ok(console::print(&match format {
        TextOrJson::Text => notebook(&position, &sheet, &outlook) + &summary(&sheet, &outlook),
        TextOrJson::Json => document(&position, &sheet, &outlook)? + "\n",
    })?)
}

/// Formats a probability. Only a proven fact is shown as certain.
fn chance(probability: f64) -> String {
    match probability * 100.0 {
        _ if probability == 0.0 => "-".to_owned(),
        _ if probability == 1.0 => "yes".to_owned(),
        ..1.0 => "<1%".to_owned(),
        percent if percent > 99.0 => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

fn notebook(position: &Position, sheet: &Sheet, outlook: &Outlook) -> String {
    let mut headers = vec!["Card".to_owned(), ">Solution".to_owned()];
    headers.extend(
        (0..sheet.seats.first().map_or(0, Vec::len)).map(|seat| {
            format!(">Seat {seat}{}", if seat == position.seat { " (you)" } else { "" })
        }),
    );
    let mut rows = Vec::new();
    for (place, card) in sheet.cards.iter().enumerate() {
        if outlook.categories.contains(&place) {
            rows.push(vec![String::new(); headers.len()]);
        }
        let chances = std::iter::once(&sheet.solution[place]).chain(&sheet.seats[place]);
        rows.push([card.clone()].into_iter().chain(chances.copied().map(chance)).collect());
    }
    table(&headers, rows)
}

fn summary(sheet: &Sheet, outlook: &Outlook) -> String {
    let precision = if sheet.exact {
        "Every deal that fits the facts counts once."
    } else {
        "There are too many deals to count, so the percentages are estimates."
    };
    let cards = printable(&list(&outlook.likeliest));
    let solution = if outlook.chance == 1.0 {
        format!("Proven solution: {cards}")
    } else if outlook.chance < 0.01 && sheet.exact {
        format!("Likeliest solution: {cards} (1 in {:.0})", outlook.chance.recip())
    } else {
        format!("Likeliest solution: {cards} ({})", chance(outlook.chance))
    };
    let advice = printable(&outlook.advice);
    format!("\n`yes` and `-` are proven. {precision}\n{solution}\nBest next move: {advice}\n")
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
