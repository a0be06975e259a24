//! Checks the messages that really go over the pipes against the schema and the protocol page.

use std::collections::{BTreeSet, HashMap};

use dealer_protocol::{clue, cluedo, deduction, three_of_a_crime};
use dealer_tests::{Scratch, binary, in_checkout, misfit};
use serde_json::{Value, json};

fn schemas() -> [(&'static str, Value); 4] {
    [
        (deduction::NAME, deduction::Message::schema()),
        (clue::NAME, clue::Message::schema()),
        (cluedo::NAME, cluedo::Message::schema()),
        (three_of_a_crime::NAME, three_of_a_crime::Message::schema()),
    ]
}

#[test]
fn the_published_schemas_are_the_generated_ones() {
    for (game, schema) in schemas() {
        let path = in_checkout(&format!("protocol/schema/{game}.json"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, format!("{schema:#}\n")).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(published, schema, "run this test again with UPDATE_SCHEMAS=1");
    }
}

#[test]
fn real_traffic_fits_the_schema_and_the_framing() {
    for (game, schema) in schemas() {
        let bots = format!(
            "'{}' state={} bad={}",
            binary("naive"),
            misfit("full_state"),
            misfit("raises 3")
        );
        // Some games must end in a forced guess, and in Clue some in an accusation.
        let rounds = if game == clue::NAME { 21 } else { 8 };
        let options = format!(
            "--game {game} --max-rounds {rounds} --seed wire --jobs 1 --timeout 30s --verbose"
        );
        let run = Scratch::default().dealer(&format!("8 {bots} {options}")).exits(0);
        let validator = |part: &str| {
            let mut schema = schema.clone();
            schema["allOf"] = json!([{"$ref": format!("#/$defs/{part}")}]);
            schema.as_object_mut().unwrap().remove("oneOf");
            jsonschema::validator_for(&schema).unwrap()
        };
        let any_message = jsonschema::validator_for(&schema).unwrap();
        assert!(
            !any_message
                .is_valid(&json!({"type": "hello", "id": "1", "protocol": 1, "game": game}))
        );

        let (mut types, mut asked, mut replies) = (BTreeSet::new(), HashMap::new(), HashMap::new());
        for line in run.stderr.lines() {
            let [_, bot, direction @ (">" | "<"), text] =
                line.trim_start().splitn(4, ' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let message: Value = serde_json::from_str(text).unwrap();
            if direction == "<" {
                let part = format!("{}_reply", asked[bot]);
                assert!(
                    replies
                        .entry(part)
                        .or_insert_with_key(|part| validator(part))
                        .is_valid(&message),
                    "{line}"
                );
                continue;
            }
            assert!(any_message.is_valid(&message), "{line}");
            let kind = message["type"].as_str().unwrap().to_owned();
            let id = message.get("id").map(|id| format!("\"id\":{id},")).unwrap_or_default();
            assert!(text.starts_with(&format!("{{\"type\":\"{kind}\",{id}")), "{line}");
            assert_eq!(text.len(), message.to_string().len(), "no blanks or escapes in {line}");
            assert_eq!(text.ends_with("]}}"), message.get("state").is_some(), "{line}");
            if bot == "naive" && message.get("options").is_some() {
                assert!(message["options"].as_array().unwrap().len() > 1, "auto_reveal: {line}");
            }
            types.insert(kind.clone());
            asked.insert(bot, kind);
        }
        assert_eq!(
            types.len(),
            schema["oneOf"].as_array().unwrap().len(),
            "{game}: only {types:?}"
        );
    }
}
