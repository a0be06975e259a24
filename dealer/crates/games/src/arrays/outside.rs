//! The arrays of a game that has its own referee, which lists the actions and sends the numbers.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::Encoder;
use crate::outside::Actions;

#[derive(Clone)]
pub struct OutsideEncoder {
    /// Those of `hello`.
    general: Actions,
    /// Those of the game in play.
    moves: Actions,
    numbers: Vec<f32>,
    /// `None` if the request lists no legal moves, so that any action may be tried.
    legal: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(rename = "type")]
    kind: String,
    /// A notice has none.
    id: Option<u32>,
    #[serde(borrow)]
    actions: Option<&'a RawValue>,
    #[serde(borrow)]
    legal: Option<&'a RawValue>,
    #[serde(default)]
    observation: Value,
    /// For a referee whose `observation` is something else, such as text.
    tensor: Option<Value>,
}

impl OutsideEncoder {
    pub fn new(actions: &[Value]) -> Self {
        let general = Actions::new(actions);
        Self { moves: general.clone(), general, numbers: Vec::new(), legal: None }
    }
}

/// Adds the numbers in `value`, row by row if it has lists within lists. In a packed list,
/// each of the `digits` is a place in `values`.
fn flatten(value: &Value, numbers: &mut Vec<f32>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| flatten(item, numbers)),
        Value::Object(packed) => {
            let digits = packed.get("digits").and_then(Value::as_str).unwrap_or_default();
            let pick =
                |digit: char| packed.get("values")?.get(digit.to_digit(10)? as usize)?.as_f64();
            numbers.extend(digits.chars().map(|digit| pick(digit).unwrap_or_default() as f32));
        }
        Value::Bool(flag) => numbers.push(f32::from(*flag)),
        other => numbers.extend(other.as_f64().map(|number| number as f32)),
    }
}

impl Encoder for OutsideEncoder {
    fn take_line(&mut self, line: &str) {
        let Ok(message) = serde_json::from_str::<Message>(line) else { return };
        if message.kind == "game_start" {
            let own = message.actions.and_then(|json| Actions::of_start(json.get()));
            self.moves = own.unwrap_or_else(|| self.general.clone());
            self.legal = None;
        } else if message.id.is_some() {
            // A referee that offers a move without a number has failed before this is sent.
            let legal = message.legal.and_then(|it| serde_json::from_str(it.get()).ok());
            let find = |one: &RawValue| self.moves.find(one.get());
            self.legal = legal.map(|all: Vec<_>| all.into_iter().filter_map(find).collect());
            self.numbers.clear();
            flatten(&message.tensor.unwrap_or(message.observation), &mut self.numbers);
        }
    }

    fn takes_values(&self) -> bool {
        false
    }

    /// The referee's numbers are sent as they are, so no seat is counted from this one.
    fn seat(&self) -> usize {
        0
    }

    fn observation(&self) -> &[f32] {
        &self.numbers
    }

    fn actions(&self) -> usize {
        self.moves.count()
    }

    fn mark_legal(&self, mask: &mut [i8]) {
        match &self.legal {
            Some(legal) => legal.iter().for_each(|&action| mask[action] = 1),
            None => mask.fill(1),
        }
    }

    fn choose(&mut self, action: usize) -> Option<Vec<u32>> {
        Some(self.moves.get(action).bytes().map(u32::from).collect())
    }

    fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        let json: Vec<u8> = numbers.iter().map(|&byte| byte as u8).collect();
        str::from_utf8(&json).ok().and_then(|one| self.moves.find(one)).into_iter().collect()
    }
}
