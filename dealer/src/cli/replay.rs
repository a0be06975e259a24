//! `dealer replay`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::options::TextOrJson;
use crate::{
    console,
    contest::Contest,
    error::usage,
    journal::{Journal, Record, read_plan},
    replay::{Replay, replay},
    report::{self, json::FORMAT},
    text::{list, printable_lines},
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder
    dir: PathBuf,
    /// The game's number
    number: u32,
    /// Show only what this seat knew; with --format json, the messages that it was sent
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn execute(Args { dir, number, seat, format }: Args) -> Result<()> {
    let contest = Contest::new(read_plan(&dir)?)?;
    let record = Journal::index(&dir, &contest)?.get(number)?;
    if let Some(seat) = seat.filter(|&seat| seat >= record.seats.len()) {
        return Err(usage!(
            "there is no seat {seat}; game {number} has 0 to {}",
            record.seats.len() - 1
        ));
    }
    let replay = replay(&contest, &record, true)?;
    console::print(&match (format, seat) {
        (TextOrJson::Text, _) => printable_lines(&story(&contest, &record, &replay, seat)) + "\n",
        (_, Some(seat)) => replay.sent[seat].iter().map(|line| format!("{line}\n")).collect(),
        (_, None) => document(&contest, &record, &replay),
    })
}

/// With `eyes`, only what that seat saw for itself.
fn story(contest: &Contest, record: &Record, replay: &Replay, eyes: Option<usize>) -> String {
    let name = |seat: usize| contest.name(record.seats[seat]);
    let mut text = format!("Game {} of {}\n", record.number, contest.plan.game);
    for (seat, hand) in replay.hands.iter().enumerate() {
        let is_open = !hand.is_empty() && eyes.is_none_or(|own| own == seat);
        let hand = if is_open { format!(", holding {}", list(hand)) } else { String::new() };
        text += &format!("  Seat {seat}: {}{hand}\n", name(seat));
    }
    let (mut round, mut on_turn) = (None, 0);
    for event in &replay.events {
        let label = if round.replace(event.round) == Some(event.round) {
            String::new()
        } else {
            format!("Round {}", event.round)
        };
        if !event.is_reveal {
            on_turn = event.seat;
        }
        let is_party =
            eyes.is_none_or(|own| own == event.seat || (event.is_reveal && own == on_turn));
        let what = if is_party { &event.text } else { &event.public_text };
        text += &format!("{label:<10}{} {what}\n", name(event.seat));
    }
    text += &format!("Solution: {}\n", list(&replay.solution));
    report::text::game(&mut text, contest, record);
    for fault in record.faults.iter().filter(|fault| eyes.is_none_or(|own| own == fault.seat)) {
        text += &format!("\n{} in round {}: {}\n", name(fault.seat), fault.round, fault.fault);
    }
    text
}

fn document(contest: &Contest, record: &Record, replay: &Replay) -> String {
    let seats: Vec<&str> = record.seats.iter().map(|&entrant| contest.name(entrant)).collect();
    let events =
        replay.events.iter().map(|e| json!({"round": e.round, "seat": e.seat, "text": e.text}));
    let document = json!({
        "format": FORMAT, "number": record.number, "seats": seats, "ranks": record.ranks,
        "winners": record.winners, "rounds": record.rounds, "faults": record.faults,
        "hands": replay.hands, "solution": replay.solution, "events": events.collect::<Vec<_>>(),
    });
    format!("{document}\n")
}
