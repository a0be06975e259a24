//! Assembles one game's JSON Schema from its message types.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::Reply;

pub(crate) struct Builder {
    generator: SchemaGenerator,
    definitions: Map<String, Value>,
    messages: Vec<Value>,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self { generator: SchemaGenerator::default(), definitions: Map::new(), messages: vec![] }
    }

    pub(crate) fn message<Body: JsonSchema>(&mut self, tag: &str) {
        let mut schema = Body::json_schema(&mut self.generator).to_value();
        schema["properties"]["type"] = json!({"const": tag});
        if let Some(required) = schema["required"].as_array_mut() {
            required.insert(0, json!("type"));
        }
        self.definitions.insert(tag.to_owned(), schema);
        self.messages.push(json!({"$ref": format!("#/$defs/{tag}")}));
    }

    pub(crate) fn reply<Body: JsonSchema>(&mut self, tag: &str) {
        let schema = Reply::<Body>::json_schema(&mut self.generator).to_value();
        self.definitions.insert(format!("{tag}_reply"), schema);
        if tag != "hello" {
            self.definitions[tag]["properties"]["state"] = json!({
                "description": "With full_state: the fields of game_start, and the notices since.",
                "type": "object",
                "properties": {"history": {"type": "array", "items": {"$ref": "#"}}},
                "required": ["history"],
            });
        }
        // A request that offers `options` only asks which card to show.
        if tag != "hello" && self.definitions[tag]["properties"].get("options").is_none() {
            self.definitions[tag]["properties"]["notebook"] = json!({"$ref": "#/$defs/Notebook"});
            self.definitions.insert("Notebook".to_owned(), notebook());
        }
    }

    pub(crate) fn finish(mut self, game: &str) -> Value {
        self.definitions.extend(self.generator.take_definitions(true));
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": format!("A message from the dealer in {game}"),
            "description": "The reply to a request of type T is under $defs/T_reply.",
            "oneOf": self.messages,
            "$defs": self.definitions,
        })
    }
}

fn notebook() -> Value {
    let chance = json!({"type": "number", "minimum": 0, "maximum": 1});
    json!({
        "description": "For a bot that asked for it: what follows from all that its seat was sent.",
        "type": "object",
        "properties": {
            "exact": {"description": "False if the chances are estimates.", "type": "boolean"},
            "cards": {
                "description": "By card: its chance of being in the solution, and with each seat.",
                "type": "object",
                "additionalProperties": {
                    "type": "object",
                    "properties": {"solution": chance, "seats": {"type": "array", "items": chance}},
                    "required": ["solution"],
                },
            },
            "likeliest": {
                "type": "object",
                "properties": {
                    "cards": {"type": "array", "items": {"type": "string"}},
                    "probability": chance,
                },
                "required": ["cards", "probability"],
            },
        },
        "required": ["exact", "cards", "likeliest"],
    })
}
