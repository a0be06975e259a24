//! Reads the fields of a reply.

use std::any::{Any, type_name};

use dealer_common::shape::{self, Located, Mismatch};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    DirectAsk,
    fault::{Fault, Kind},
};

/// Parses a reply that is known to be an object. A fault shows `example` as the right form.
pub fn parse_reply<'a, T: Deserialize<'a>>(reply: &'a str, example: &str) -> Result<T, Fault> {
    serde_json::from_str(reply).map_err(|error| {
        if let Err(error) = reply.parse::<Value>() {
            return Fault::not_json(reply.as_bytes(), &error);
        }
        let fault = match shape::read_text::<T>(reply).err() {
            Some(Located { mismatch: Mismatch::MissingField(field), .. }) => {
                Fault::malformed("missing field", format!("the reply lacks `{field}`"))
            }
            Some(Located { path, mismatch }) if path != "." => {
                Fault::malformed("wrong type", format!("`{path}` is wrong: {mismatch}"))
            }
            _ => Fault::malformed("wrong type", format!("the reply is wrong: {error}")),
        };
        fault.with_fix(format!("a reply looks like {example}"))
    })
}

/// Borrows a typed reply as the type that the open request expects.
pub(crate) fn downcast_reply<T: Any>(reply: &dyn Any) -> Result<&T, Fault> {
    reply.downcast_ref().ok_or_else(|| {
        Fault::malformed("wrong type", format!("this request expects a {}", type_name::<T>()))
    })
}

/// Gives `request` to a built-in bot, and returns its reply of the type `T`.
pub(crate) fn ask_for<T: Any>(ask: DirectAsk, request: &mut dyn Any) -> Result<T, Fault> {
    let mut reply = None::<T>;
    ask(request, &mut reply)?;
    reply.ok_or_else(|| Fault::new(Kind::Crash, "built-in", "the built-in bot gave no reply"))
}
