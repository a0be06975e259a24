//! A notebook as text.

use dealer_common::text::{list, printable, table};
use dealer_games::analysis::Sheet;

/// Formats a probability. Only a proven fact is shown as certain.
fn chance(probability: f64) -> String {
    match probability * 100.0 {
        _ if probability.is_nan() => "?".to_owned(),
        _ if probability == 0.0 => "-".to_owned(),
        _ if probability == 1.0 => "yes".to_owned(),
        ..1.0 => "<1%".to_owned(),
        percent if percent > 99.0 => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// A row for each card. `categories` are the places at which a new category begins.
pub fn grid(sheet: &Sheet, categories: &[usize], seats: &[String], own: Option<usize>) -> String {
    let mut headers = vec!["Card".to_owned(), ">Solution".to_owned()];
    headers.extend(seats.iter().enumerate().map(|(seat, name)| {
        format!(">{}{}", printable(name), if Some(seat) == own { " (you)" } else { "" })
    }));
    let mut rows = Vec::new();
    for (place, card) in sheet.cards.iter().enumerate() {
        if categories.contains(&place) {
            rows.push(vec![String::new(); headers.len()]);
        }
        let chances = std::iter::once(&sheet.solution[place]).chain(&sheet.seats[place]);
        rows.push([card.clone()].into_iter().chain(chances.copied().map(chance)).collect());
    }
    table(&headers, rows)
}

pub fn likeliest(cards: &[String], probability: f64, is_exact: bool) -> String {
    let cards = printable(&list(cards));
    if probability == 1.0 {
        format!("Proven solution: {cards}")
    } else if probability < 0.01 && is_exact {
        format!("Likeliest solution: {cards} (1 in {:.0})", probability.recip())
    } else {
        format!("Likeliest solution: {cards} ({})", chance(probability))
    }
}
