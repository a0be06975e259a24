//! Reads the fields of a reply.

use dealer_common::shape::{self, Located, Mismatch};
use serde::Deserialize;
use serde_json::Value;

use crate::fault::Fault;

/// Parses a reply that is known to be an object. A fault shows `example` as the right form.
pub fn parse_reply<'a, T: Deserialize<'a>>(reply: &'a str, example: &str) -> Result<T, Fault> {
    let mismatch = |value: &Value| shape::read::<T>(value).err();
    serde_json::from_str(reply).map_err(|error| explain(reply, &error, &mismatch, example))
}

fn explain(
    reply: &str,
    error: &serde_json::Error,
    mismatch: &dyn Fn(&Value) -> Option<Located>,
    example: &str,
) -> Fault {
    let value = match reply.parse() {
        Ok(value) => value,
        Err(error) => return Fault::not_json(reply.as_bytes(), &error),
    };
    let fault = match mismatch(&value) {
        Some(Located { mismatch: Mismatch::MissingField(field), .. }) => {
            Fault::malformed("missing field", format!("the reply lacks `{field}`"))
        }
        Some(Located { path, mismatch }) => {
            Fault::malformed("wrong type", format!("`{path}` is wrong: {mismatch}"))
        }
        // A field that is given twice, for one, does not show in a parsed value.
        None => Fault::malformed("wrong type", format!("the reply is wrong: {error}")),
    };
    fault.with_fix(format!("a reply looks like {example}"))
}
