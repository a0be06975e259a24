//! The keyboard for a game that does not describe its messages in words.

use dealer_common::{
    Result,
    text::{count, list},
};
use serde_json::{Map, Value, json};

use super::{
    choose::{Retry, means_quit, until_valid},
    screen::{Interpreter, Offer, SeatScreen},
};

/// The fields that matter only to a program.
const FOR_PROGRAMS: [&str; 5] = ["observation", "tensor", "actions", "time_left_ms", "round"];
/// The dealer's own fields of `game_start`. Any others are the referee's.
const OF_EVERY_START: [&str; 10] = [
    "game",
    "number",
    "seat",
    "players",
    "seed",
    "max_rounds",
    "timeout_ms",
    "game_time_ms",
    "increment_ms",
    "sides",
];

type Fields = Map<String, Value>;

pub struct Plain;

impl Interpreter for Plain {
    fn receive(&mut self, line: &str, screen: &mut dyn SeatScreen) -> Result<Option<Value>> {
        let mut fields: Fields = line.parse().unwrap_or_default();
        let [kind, id, legal] = ["type", "id", "legal"].map(|key| fields.remove(key));
        let kind = words(&kind.unwrap_or_default());
        fields.retain(|key, _| !FOR_PROGRAMS.contains(&key.as_str()));
        if id.is_none() {
            let text = match kind.as_str() {
                "game_start" => welcome(fields),
                "game_end" => ending(&fields, screen),
                _ => format!("{kind}: {}", list(details(&fields))),
            };
            screen.tell(&text);
            return Ok(None);
        }
        screen.show(&format!("\nYour turn: {kind}.{}", indented(&fields)))?;
        let chosen = match legal.as_ref().and_then(Value::as_array) {
            Some(legal) => listed_move(legal, screen)?,
            None => until_valid(screen, "Your move: ", free_move)?,
        };
        screen.tell(&format!("Your move was {}.", words(&chosen)));
        Ok(Some(json!({"move": chosen})))
    }
}

fn details(fields: &Fields) -> impl Iterator<Item = String> {
    fields.iter().map(|(key, value)| format!("{key} {}", words(value)))
}

fn indented(fields: &Fields) -> String {
    details(fields).map(|detail| format!("\n  {detail}")).collect()
}

fn welcome(mut fields: Fields) -> String {
    let [game, seat, players] =
        ["game", "seat", "players"].map(|key| fields.get(key).map(words).unwrap_or_default());
    fields.retain(|key, _| !OF_EVERY_START.contains(&key.as_str()));
    format!("\nA game of {game} for {players} begins. You are seat {seat}.{}", indented(&fields))
}

fn ending(fields: &Fields, screen: &dyn SeatScreen) -> String {
    let rounds = count(fields.get("rounds").and_then(Value::as_u64).unwrap_or(0), "round");
    let points = fields.get("points").and_then(Value::as_array).into_iter().flatten();
    let points = points.filter_map(Value::as_f64).enumerate();
    let points = points.map(|(seat, own)| format!("{own} for {}", screen.who(seat)));
    format!("\nThe game is over after {rounds}. Points: {}.", list(points))
}

fn listed_move(legal: &[Value], screen: &mut dyn SeatScreen) -> Result<Value> {
    screen.show(&format!("Legal moves: {}", list(legal.iter().map(words))))?;
    screen.offer(Offer::one_of(legal.iter().map(words)));
    until_valid(screen, "Your move: ", |typed| {
        let parsed = typed.parse::<Value>().ok();
        let is_meant = |one: &&Value| parsed.as_ref() == Some(one) || words(one) == typed;
        legal
            .iter()
            .find(is_meant)
            .cloned()
            .ok_or_else(|| Retry::new("Type one of the legal moves."))
    })
}

/// Reads a move as JSON, except that text needs no quotes.
pub fn typed_move(typed: &str) -> Option<Value> {
    let is_text = !typed.is_empty() && !typed.starts_with(['{', '[', '"']) && !means_quit(typed);
    typed.parse().ok().or(is_text.then(|| typed.into()))
}

fn free_move(typed: &str) -> Result<Value, Retry> {
    typed_move(typed).ok_or_else(|| {
        Retry::new(r#"Type the move as a word, or as JSON such as 3, [1, 2] or {"key": 3}."#)
    })
}

/// Text without its quotes, and anything else as JSON.
fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
