//! Solves notes from a real table.

use anyhow::Result;
use dealer_common::{
    bad_input,
    json::FORMAT,
    text::{excerpt, list, printable, printable_lines},
};
use dealer_engine::options::GameOptions;
use dealer_games::{analysis::NotebookJson, deals::Lines};
use dealer_report::notes::{Advice, Findings, GAME, Notes, Place, Proof, Refusal};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Args,
    sheet::{grid, likeliest},
};
use crate::args::TextOrJson;

const MAYBE_FEWER: &str = " (each is needed, but the search for fewer was cut short)";

/// Solves the notes in `text` and returns the output. `name` is the file's name, for error
/// messages.
pub fn solve(name: &str, text: &str, args: &Args) -> Result<String> {
    let game = dealer_games::find(GAME)?;
    let rules = GameOptions { rules: args.rules.clone(), ..GameOptions::default() };
    let rules = rules.rules_for(&*game)?;
    let notes = Notes::read(text, rules.get("deck")).map_err(|refusal| match refusal {
        Refusal::Unreadable(remark) => bad_input!("{name}, {remark}"),
        Refusal::Contradiction(lines) => {
            let clash = match lines.numbers.len() {
                1 => "contradicts the deck or the hand sizes",
                _ => "contradict each other",
            };
            bad_input!("{name}: {lines} {clash}{}", quoted(&lines, text))
        }
    })?;
    let mut proofs = Vec::new();
    for typed in &args.why {
        proofs.extend(notes.why(typed).map_err(|why| bad_input!("--why: {why}"))?);
    }
    let room = args.room.as_ref().map(|typed| notes.location(typed)).transpose();
    let findings = notes.findings(room.map_err(|why| bad_input!("--room: {why}"))?);
    Ok(match args.format {
        TextOrJson::Text => {
            let reasons = proofs.iter().map(|proof| format!("\n{}", reason(&notes, proof, text)));
            page(&notes, &findings) + &printable_each(reasons)
        }
        TextOrJson::Json => document(&notes, &findings, &proofs)? + "\n",
    })
}

fn printable_each(parts: impl Iterator<Item = String>) -> String {
    parts.map(|part| printable_lines(&part) + "\n").collect()
}

/// Ends a sentence about `lines`, and shows them as they were typed.
fn quoted(lines: &Lines, text: &str) -> String {
    let typed: Vec<&str> = text.lines().collect();
    let quote = |&number: &usize| {
        format!("\n{number:>5}  {}", excerpt(typed[number - 1].trim().as_bytes(), 200))
    };
    let caveat = if lines.are_fewest { "" } else { MAYBE_FEWER };
    format!("{caveat}:{}", lines.numbers.iter().map(quote).collect::<String>())
}

fn page(notes: &Notes, Findings { sheet, likeliest: best, advice }: &Findings) -> String {
    let precision = if sheet.exact {
        "Every deal that fits the notes counts once."
    } else {
        "There are too many deals to count, so the rest is `?`, and a proof may be missing."
    };
    let mut lines = vec![format!("`yes` and `-` are proven; --why CARD says how. {precision}")];
    for (seat, player) in notes.players().iter().enumerate() {
        let rows = sheet.cards.iter().zip(&sheet.seats);
        let mut held: Vec<_> =
            rows.filter(|row| row.1[seat] == 1.0).map(|it| it.0.clone()).collect();
        match notes.hand_size(seat) - held.len() {
            0 if held.is_empty() => held.push("no card".to_owned()),
            0 => {}
            unknown => held.push(format!("{unknown} unknown")),
        }
        lines.push(format!("{player} holds: {}", list(held)));
    }
    if !notes.face_up().is_empty() {
        lines.push(format!("Face up: {}", list(notes.face_up())));
    }
    lines.extend(best.iter().map(|(cards, chance)| likeliest(cards, *chance, sheet.exact)));
    lines.push(match (advice, notes.winner()) {
        (Some(Advice { seat, cards, is_accusation }), _) => {
            let verb = if *is_accusation { "accuse" } else { "suggest" };
            format!("Best next move for {}: {verb} {}", notes.players()[*seat], list(cards))
        }
        (_, Some(winner)) => format!("{} has won.", notes.players()[winner]),
        _ => "After a wrong accusation there is no next move.".to_owned(),
    });
    let grid = grid(sheet, &notes.categories(), notes.players(), notes.me());
    format!("{grid}\n{}", printable_each(lines.into_iter()))
}

fn reason(notes: &Notes, Proof { card, place, lines }: &Proof, text: &str) -> String {
    let claim = match place {
        Place::Seat(seat) => format!("{} holds {card}", printable(&notes.players()[*seat])),
        Place::FaceUp => format!("{card} is face up"),
        Place::Solution => format!("{card} is in the solution"),
        Place::NotSolution => format!("{card} is not in the solution"),
        Place::Open => format!("It is not proven where {card} is"),
    };
    match lines {
        None => format!("{claim}."),
        Some(lines) if lines.numbers.is_empty() => {
            format!("{claim}, by the deck and the hand sizes.")
        }
        Some(lines) => format!("{claim}, by {lines}{}", quoted(lines, text)),
    }
}

fn document(notes: &Notes, findings: &Findings, proofs: &[Proof]) -> Result<String> {
    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        table: Value,
        #[serde(flatten)]
        notebook: NotebookJson<'a>,
    }

    let proof = |Proof { card, place, lines }: &Proof| {
        let (place, seat) = match place {
            Place::Seat(seat) => ("hand", Some(seat)),
            Place::FaceUp => ("face_up", None),
            Place::Solution => ("solution", None),
            Place::NotSolution => ("not_solution", None),
            Place::Open => ("open", None),
        };
        let (numbers, fewest) = lines.as_ref().map(|it| (&it.numbers, it.are_fewest)).unzip();
        json!({"card": card, "place": place, "seat": seat, "lines": numbers, "fewest": fewest})
    };
    let advice = findings.advice.as_ref();
    let table = json!({
        "format": FORMAT,
        "game": GAME,
        "players": notes.players(),
        "me": notes.me(),
        "face_up": notes.face_up(),
        "best_move": advice.map(|Advice { cards: [person, weapon, location], .. }| {
            json!({"person": person, "weapon": weapon, "location": location})
        }),
        "advice": advice.map(|it| json!({"seat": it.seat, "accuse": it.is_accusation})),
        "why": proofs.iter().map(proof).collect::<Value>(),
    });
    let (cards, chance) = findings.likeliest.clone().unwrap_or((Vec::new(), f64::NAN));
    let notebook = NotebookJson::new(&findings.sheet, &cards, chance);
    Ok(serde_json::to_string(&Document { table, notebook })?)
}
