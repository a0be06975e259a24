//! The arrays of a game that has its own referee, which lists the actions and sends the numbers.

use std::{collections::HashMap, sync::Arc};

use serde::Deserialize;
use serde_json::Value;

use super::Encoder;

/// Clones share the list of actions, which may be long.
#[derive(Clone)]
pub struct OutsideEncoder {
    /// The JSON of each move, and the way back from it.
    moves: Arc<(Vec<String>, HashMap<String, usize>)>,
    numbers: Vec<f32>,
    /// `None` if the request lists no legal moves, so that any action may be tried.
    legal: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct Request {
    /// A notice has none, and so is not read as a request.
    #[serde(rename = "id")]
    _id: u32,
    legal: Option<Vec<Value>>,
    #[serde(default)]
    observation: Value,
    /// For a referee whose `observation` is something else, such as text.
    tensor: Option<Value>,
}

impl OutsideEncoder {
    pub fn new(actions: &[Value]) -> Self {
        let texts: Vec<String> = actions.iter().map(Value::to_string).collect();
        let places = texts.iter().cloned().zip(0..).collect();
        Self { moves: Arc::new((texts, places)), numbers: Vec::new(), legal: None }
    }

    fn action(&self, one: &Value) -> Option<usize> {
        self.moves.1.get(&one.to_string()).copied()
    }
}

/// Adds the numbers in `value`, row by row if it has lists within lists.
fn flatten(value: &Value, numbers: &mut Vec<f32>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| flatten(item, numbers)),
        Value::Bool(flag) => numbers.push(f32::from(*flag)),
        other => numbers.extend(other.as_f64().map(|number| number as f32)),
    }
}

impl Encoder for OutsideEncoder {
    fn take_line(&mut self, line: &str) {
        let Ok(Request { legal, observation, tensor, .. }) = serde_json::from_str(line) else {
            return;
        };
        self.legal = legal.map(|all| all.iter().filter_map(|one| self.action(one)).collect());
        self.numbers.clear();
        flatten(&tensor.unwrap_or(observation), &mut self.numbers);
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
        self.moves.0.len()
    }

    fn mark_legal(&self, mask: &mut [i8]) {
        match &self.legal {
            Some(legal) => legal.iter().for_each(|&action| mask[action] = 1),
            None => mask.fill(1),
        }
    }

    fn choose(&mut self, action: usize) -> Option<Vec<u32>> {
        Some(self.moves.0[action].bytes().map(u32::from).collect())
    }

    fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        let json: Vec<u8> = numbers.iter().map(|&byte| byte as u8).collect();
        serde_json::from_slice(&json).ok().and_then(|one| self.action(&one)).into_iter().collect()
    }
}
