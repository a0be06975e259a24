//! Runtimes that collect garbage are told the limit on memory.

use dealer_tests::{Scratch, require};
use serde_json::{Value, json};

use super::source;

/// The faults of a Node bot that makes 400 MB of arrays, and keeps the last `kept` kilobytes.
fn node_faults(kept: u32) -> Value {
    let scratch = Scratch::default();
    let churn = format!(
        "if (id === 2) for (let i = 0, all = []; i < 400000; i++) all[i % {kept}] = Array(120).fill(i + 0.5);"
    );
    scratch.write("bot.js", source("plain.js").replace("if (id)", &(churn + " if (id)")));
    let run = scratch.dealer(
        "1 bot.js --sandbox --memory 256MiB --timeout 90 --startup-timeout 90 --format json",
    );
    run.exits(0).row("bot")["faults"].clone()
}

#[test]
fn nodes_garbage_is_not_held_against_it_and_its_data_is() {
    let Some(_) = require("node", "apt-get install nodejs") else { return };
    assert_eq!(node_faults(90_000), json!({}));
    assert_eq!(node_faults(400_000), json!({"memory": 1}));
}
