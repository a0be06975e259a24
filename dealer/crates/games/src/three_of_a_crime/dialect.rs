//! The protocol of the original Python dealer, caleb531/three-of-a-crime.

use serde_json::{Value, json};

use super::SUSPECTS;
use crate::{Dialect, fault::Fault};

/// Its players take the keys as keyword arguments, and fail on a fifth.
const KEYS: [&str; 4] = ["base_suspects", "match_length", "cards", "previous_guesses"];

pub struct Original;

impl Dialect for Original {
    fn document(&self, request: Value) -> Value {
        KEYS.iter().map(|&key| (key, request[key].clone())).collect()
    }

    fn reply(&self, output: Value) -> Result<Value, Fault> {
        if output.is_array() {
            return Ok(json!({"suspects": output}));
        }
        Err(Fault::malformed("wrong type", "the output is not an array")
            .with_fix(r#"print a bare array of suspects, such as ["pto","nnn","jco"]"#))
    }

    fn sample(&self) -> Value {
        let suspects: Vec<&str> = SUSPECTS.split(',').collect();
        json!({
            "base_suspects": suspects,
            "match_length": 3,
            "cards": [{"suspects": suspects[..3], "match_count": 1}],
            "previous_guesses": [],
        })
    }

    fn recognises(&self, output: &Value) -> bool {
        output
            .as_array()
            .is_some_and(|items| !items.is_empty() && items.iter().all(Value::is_string))
    }
}
