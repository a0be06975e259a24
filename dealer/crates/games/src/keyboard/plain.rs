//! The keyboard for a game that does not describe its messages in words.

use dealer_common::{Result, text::list};
use serde_json::{Map, Value, json};

use super::{
    choose::{Retry, until_valid},
    screen::{Interpreter, Offer, SeatScreen},
};

pub struct Plain;

impl Interpreter for Plain {
    fn receive(&mut self, line: &str, screen: &mut dyn SeatScreen) -> Result<Option<Value>> {
        let mut fields: Map<String, Value> = line.parse().unwrap_or_default();
        let (kind, id, legal) =
            (fields.remove("type"), fields.remove("id"), fields.remove("legal"));
        let details = fields.iter().map(|(key, value)| format!("{key} {}", words(value)));
        let text = format!("{}: {}", words(&kind.unwrap_or_default()), list(details));
        if id.is_none() {
            screen.tell(&text);
            return Ok(None);
        }
        screen.show(&format!("\n{text}"))?;
        let legal = legal.as_ref().and_then(Value::as_array);
        if let Some(legal) = legal {
            screen.show(&format!("Legal moves: {}", list(legal.iter().map(words))))?;
            screen.offer(Offer::one_of(legal.iter().map(words)));
        }
        let chosen = until_valid(screen, "Your move: ", |typed| {
            let parsed = typed.parse::<Value>().ok();
            let Some(legal) = legal else {
                return parsed.ok_or_else(|| Retry::new("Type the move as JSON."));
            };
            let is_meant = |one: &&Value| parsed.as_ref() == Some(one) || words(one) == typed;
            legal
                .iter()
                .find(is_meant)
                .cloned()
                .ok_or_else(|| Retry::new("Type one of the legal moves."))
        })?;
        Ok(Some(json!({"move": chosen})))
    }
}

/// Text without its quotes, and anything else as JSON.
fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
