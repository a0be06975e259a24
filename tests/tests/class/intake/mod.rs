//! What students hand in, through plain runs and tournaments.

mod bots;
mod builds;
mod classes;
mod languages;
mod projects;
mod roster;
mod runtimes;
mod rust;
mod sites;

use std::io::{Cursor, Write};

use dealer_tests::{Run, Scratch, has_sandbox};
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

/// The game of the bots here, with limits that a busy machine cannot reach.
const OPTIONS: &str = "--game three-of-a-crime --timeout 60 --startup-timeout 60 --format json";

/// The options with which to try a submission: unconfined, and confined where the host can.
fn confinements() -> Vec<&'static str> {
    if has_sandbox() { vec!["--no-sandbox", "--sandbox"] } else { vec!["--no-sandbox"] }
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn play(scratch: &Scratch, bot: &str) -> Run {
    scratch.dealer(&format!("1 {bot} {OPTIONS}"))
}

/// The arguments for a tournament of the submissions in `source`, each at a table of its own.
fn tournament(source: &str, out: &str, confinement: &str) -> String {
    format!("tournament {source} --out {out} --seats 1 --games-per-bot 2 {confinement} {OPTIONS}")
}

/// Asserts that exactly these played, and without a fault.
#[track_caller]
fn assert_played(run: &Run, expected: &[&str]) {
    let document = run.json();
    let rows = document["standings"].as_array().unwrap();
    let mut names: Vec<&str> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, expected, "{}", run.stderr);
    for row in rows {
        assert!(row["games"] != 0 && row["faults"] == json!({}), "{row}\n{}", run.stderr);
    }
}

#[track_caller]
fn assert_excluded(run: &Run, name: &str, reason: &str) {
    let document = run.json();
    let row = document["excluded"].as_array().unwrap().iter().find(|row| row["name"] == name);
    let given = row.and_then(|row| row["reason"].as_str());
    assert!(given.is_some_and(|given| given.contains(reason)), "{name}: {given:?}\n{}", run.stderr);
}
