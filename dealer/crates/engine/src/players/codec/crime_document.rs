//! The protocol of the original Python dealer, caleb531/three-of-a-crime. A one-shot player reads a
//! document with four keys, and prints a bare array of suspects.

use dealer_common::{Error, Result};
use dealer_games::fault::Fault;
use serde_json::{Value, json};

use super::{Channel, Codec, json_document::JsonDocument};
use crate::players::PlayerError;

/// The original players take these keys as keyword arguments, and fail if there is a fifth.
const KEYS: [&str; 4] = ["base_suspects", "match_length", "cards", "previous_guesses"];
/// Some of those players know only the original suspects.
const SUSPECTS: [&str; 7] = ["pto", "nnn", "jco", "lel", "lsl", "kca", "hbu"];

#[derive(Default)]
pub struct CrimeDocument(JsonDocument);

impl Codec for CrimeDocument {
    fn exchange(
        &mut self,
        channel: Channel,
        lines: &[u8],
        _id: Option<u32>,
        reply: &mut String,
    ) -> Result<(), PlayerError> {
        let document = self.encode(lines)?;
        *reply = decode(self.0.run(channel, document)?)?;
        Ok(())
    }

    fn last_exchange(&self) -> Option<(&[u8], &[u8])> {
        self.0.last_exchange()
    }

    fn is_verbatim(&self) -> bool {
        false
    }

    fn encode(&self, lines: &[u8]) -> Result<Vec<u8>> {
        let request: Value = serde_json::from_slice(lines)
            .map_err(|error| Error::Game(format!("cannot read a request: {error}")))?;
        let document: Value = KEYS.iter().map(|&key| (key, request[key].clone())).collect();
        Ok(document.to_string().into_bytes())
    }

    fn sample_request(&self) -> Option<String> {
        let request = json!({
            "base_suspects": SUSPECTS,
            "match_length": 3,
            "cards": [{"suspects": SUSPECTS[..3], "match_count": 1}],
            "previous_guesses": [],
        });
        Some(request.to_string())
    }

    fn recognises(&self, reply: &str) -> bool {
        let reply: Value = reply.parse().unwrap_or_default();
        let suspects = reply["suspects"].as_array();
        suspects.is_some_and(|all| !all.is_empty() && all.iter().all(Value::is_string))
    }
}

/// The reply that a player's output stands for.
fn decode(output: Value) -> Result<String, Fault> {
    if output.is_array() {
        return Ok(json!({"suspects": output}).to_string());
    }
    Err(Fault::malformed("wrong type", "the output is not an array")
        .with_fix(r#"print a bare array of suspects, such as ["pto","nnn","jco"]"#))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_has_only_the_four_original_keys() {
        let request = br#"{"type":"make_guess","id":2,"round":1,"base_suspects":["a","b"],
            "match_length":1,"cards":[],"previous_guesses":[["a"]]}"#;
        let document = CrimeDocument::default().encode(request).unwrap();
        assert_eq!(
            serde_json::from_slice::<Value>(&document).unwrap(),
            json!({"base_suspects": ["a", "b"], "match_length": 1, "cards": [], "previous_guesses": [["a"]]})
        );
    }

    #[test]
    fn only_an_array_of_names_shows_a_program_to_be_such_a_player() {
        let is_recognised =
            |output| decode(output).is_ok_and(|reply| CrimeDocument::default().recognises(&reply));
        assert!(is_recognised(json!(["pto", "nnn", "jco"])));
        for other in [json!([]), json!([1, 2]), json!({"suspects": ["pto"]})] {
            assert!(!is_recognised(other));
        }
    }
}
