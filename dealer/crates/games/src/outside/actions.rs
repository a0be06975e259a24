//! The numbered list of a referee's moves, for bots that learn.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;

/// Clones share the list, which may be long.
#[derive(Clone, Debug, PartialEq)]
pub struct Actions(Arc<(Vec<String>, HashMap<String, usize>)>);

impl Actions {
    pub fn new(moves: &[Value]) -> Self {
        let texts: Vec<String> = moves.iter().map(Value::to_string).collect();
        let places = texts.iter().cloned().zip(0..).collect();
        Self(Arc::new((texts, places)))
    }

    /// Reads the `actions` of a seat's `game_start`, which replace those of `hello` if they are a list.
    pub fn of_start(json: &str) -> Option<Self> {
        serde_json::from_str::<Vec<Value>>(json).ok().map(|moves| Self::new(&moves))
    }

    pub fn count(&self) -> usize {
        self.0.0.len()
    }

    /// The JSON of the move that has this number.
    pub fn get(&self, action: usize) -> &str {
        &self.0.0[action]
    }

    /// The number of the move `json`, however that is spelt.
    pub fn find(&self, json: &str) -> Option<usize> {
        let places = &self.0.1;
        places.get(json).or_else(|| places.get(&json.parse::<Value>().ok()?.to_string())).copied()
    }
}
