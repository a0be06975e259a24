//! A snapshot of each JSON and CSV output, since users' scripts read them.
//!
//! A field may be added. Removing or renaming one breaks those scripts. After a deliberate change,
//! run these tests with `INSTA_UPDATE=always` and review the difference in `snapshots/`.

use dealer_tests::Scratch;
use insta::assert_snapshot;
use serde_json::Value;

const CALM: &str = "--seed a-seed-that-is-long-enough --timeout none --startup-timeout 2m";
const MISFIT: &str = include_str!("../../bots/misfit.py");

/// The fields whose values depend on the clock, the host or the temporary folder. So do all those
/// that end in `_ms`.
const VOLATILE: &[&str] = &["times", "stderr", "added"];

/// Calls `change` on every value, from the inside out, with the name of the field that holds it.
fn visit(key: &str, value: &mut Value, change: &impl Fn(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(key, item, change)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| visit(key, it, change)),
        _ => {}
    }
    change(key, value);
}

/// Replaces a number, string or boolean by the name of its type.
fn redact(value: &mut Value) {
    match value {
        Value::Number(_) => *value = "[number]".into(),
        Value::String(text) if !["[number]", "[boolean]"].contains(&text.as_str()) => {
            *value = "[string]".into();
        }
        Value::Bool(_) => *value = "[boolean]".into(),
        _ => {}
    }
}

fn stable(mut document: Value) -> String {
    visit("", &mut document, &|key, value| {
        if key.ends_with("_ms") || VOLATILE.contains(&key) {
            visit(key, value, &|_, value| redact(value));
        }
    });
    document.sort_all_objects();
    serde_json::to_string_pretty(&document).unwrap()
}

fn document(scratch: &Scratch, arguments: &str) -> Value {
    scratch.dealer(&format!("{arguments} --format json")).json()
}

fn json(scratch: &Scratch, arguments: &str) -> String {
    stable(document(scratch, arguments))
}

/// Keeps only the fields and their types, with one item of each shape in every list.
fn shape(mut document: Value) -> String {
    visit("", &mut document, &|_, value| match value {
        Value::Array(items) => {
            items.sort_by_key(Value::to_string);
            items.dedup();
        }
        _ => redact(value),
    });
    stable(document)
}

/// The text of a CSV file with its times redacted. They come before any cell that can hold a comma.
fn csv(scratch: &Scratch, file: &str) -> String {
    let text = scratch.read(file);
    let titles: Vec<&str> = text.lines().next().unwrap().split(',').collect();
    let redacted = text.lines().map(|line| {
        let cells = line.split(',').enumerate().map(|(column, cell)| {
            let is_time = titles.get(column).is_some_and(|title| title.ends_with("_ms"));
            if is_time && cell.parse::<f64>().is_ok() { "[number]" } else { cell }
        });
        cells.collect::<Vec<_>>().join(",") + "\n"
    });
    redacted.collect()
}

fn games(scratch: &Scratch, folder: &str) -> String {
    stable(scratch.read_lines(&format!("{folder}/games.jsonl")).into())
}

#[test]
fn a_run_and_its_replay() {
    let scratch = Scratch::default();
    // A fault in game 2 also records which games the process had played before.
    let bots = "builtin:naive 'misfit.py unknown_card 2'";
    scratch.write("misfit.py", MISFIT);
    let run = format!("2 {bots} {CALM} -j1 --max-rounds 2 --out run");
    assert_snapshot!("run", json(&scratch, &run));
    assert_snapshot!("run_games", games(&scratch, "run"));
    assert_snapshot!("replay", json(&scratch, "replay run 2"));
    scratch.write("seat", scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout);
    assert_snapshot!("replay_seat", stable(scratch.read_lines("seat").into()));
    assert_snapshot!("solve_messages", json(&scratch, "solve seat"));
    assert_snapshot!("run_report", json(&scratch, "report run"));
    assert_snapshot!("run_standings_csv", csv(&scratch, "run/standings.csv"));
    for command in ["resume run", "merge run --out merged"] {
        assert_eq!(json(&scratch, command), json(&scratch, "report run"), "{command}");
    }
}

#[test]
fn a_crash_and_a_changed_bot() {
    let scratch = Scratch::default();
    scratch.write("misfit.py", MISFIT);
    scratch.dealer(&format!("1 'misfit.py raises' {CALM} --out run")).exits(0);
    scratch.write("misfit.py", format!("{MISFIT}\n"));
    scratch.dealer("resume run --replay-changed").exits(0);
    assert_snapshot!("changed_games", shape(scratch.read_lines("run/games.jsonl").into()));
}

#[test]
fn a_tournament_and_its_marks() {
    let scratch = Scratch::default();
    scratch.copy_fixture("1-starters/python/deduction", "class/ada");
    scratch.write("class/bo.txt", "").write("misfit.py", MISFIT);
    let roster = "name,id,email\nada,1,ada@example.org\nbo,2,bo@example.org\ncy,3,cy@example.org\n";
    scratch.write("roster.csv", roster);
    let bots = "--bot builtin:random --bot 'staff=misfit.py unknown_card 1' --roster roster.csv";
    let cup = format!("tournament class {bots} --seats 2,3 --games-per-bot 6 --no-sandbox {CALM}");
    assert_snapshot!("tournament_dry_run", json(&scratch, &format!("{cup} --dry-run")));
    assert_snapshot!("tournament", json(&scratch, &format!("{cup} -j1 --out cup")));
    assert_snapshot!("review", json(&scratch, "review cup random"));
    scratch.dealer("report cup --anonymous").exits(0);
    scratch.write("sheet.csv", "Student,ID,SIS User ID,Section,Cup (9)\nada,1,,A,\nbo,2,,A,\n");
    scratch.dealer("grade cup --scale 0=0,1=10 --sheet sheet.csv").exits(0);
    for file in ["standings", "cells", "head-to-head", "aliases", "marks", "gradebook"] {
        let name = format!("tournament_{}_csv", file.replace('-', "_"));
        assert_snapshot!(name, csv(&scratch, &format!("cup/{file}.csv")));
    }
    // The faulty staff bot must be at the table of game 1.
    let cup = cup.replace("--bot builtin:random ", "");
    scratch.dealer(&format!("{cup} -j1 --gauntlet --out gauntlet")).exits(0);
    assert_snapshot!("gauntlet_staff_faults_csv", csv(&scratch, "gauntlet/staff-faults.csv"));
}

#[test]
fn a_comparison_and_a_sweep() {
    let scratch = Scratch::default();
    let compare = format!("compare builtin:logic builtin:random --max-games 4 -j1 {CALM}");
    assert_snapshot!("compare", json(&scratch, &compare));
    let tune = "tune builtin:{} --values naive,logic --against builtin:random --games 4";
    let printed = json(&scratch, &format!("{tune} {CALM} --out sweep"));
    assert_eq!(printed, stable(scratch.read("sweep/tuning.json").parse().unwrap()));
    assert_snapshot!("tune", printed);
}

#[test]
fn a_game_with_a_referee() {
    let scratch = Scratch::default();
    scratch.copy_fixture("1-referees/dilemma", ".");
    let check = format!("check-referee referee.py --games 4 {CALM}");
    assert_snapshot!("check_referee", shape(document(&scratch, &check)));
    let game = "--game referee.py --rule rounds=2";
    let run = format!("1 builtin:random builtin:random {game} {CALM} --out run");
    assert_snapshot!("referee_run", json(&scratch, &run));
    assert_snapshot!("referee_games", games(&scratch, "run"));
    assert_snapshot!("referee_replay", json(&scratch, "replay run 1"));
    scratch.dealer("report run").exits(0);
    assert_snapshot!("referee_standings_csv", csv(&scratch, "run/standings.csv"));
}

#[test]
fn checks_and_solved_notes() {
    let scratch = Scratch::default();
    scratch
        .write("misfit.py", MISFIT)
        .write("notes", include_str!("../../fuzz/seeds/notes/player"));
    let check = format!("check 'misfit.py unknown_card' --game deduction {CALM}");
    assert_snapshot!("check", shape(document(&scratch, &check)));
    assert_snapshot!("solve_notes", json(&scratch, "solve notes --why pipe"));
    if dealer_tests::has_sandbox() {
        assert_snapshot!("doctor", shape(document(&scratch, "doctor")));
    }
}

/// Only the shapes are kept, since ratings decide even which games a ladder plays, and they may
/// change from one version to the next.
#[test]
fn a_ladder() {
    let scratch = Scratch::default();
    let add = format!("ladder add term builtin:naive builtin:logic --no-sandbox {CALM}");
    let last = "ladder final term --out final --games-per-bot 4";
    for (name, command) in [
        ("ladder_add", add.as_str()),
        ("ladder_play", "ladder play term 4 -j1"),
        ("ladder_show", "ladder show term"),
        ("ladder_show_bot", "ladder show term naive"),
        ("ladder_report", "report term"),
        ("ladder_final", last),
    ] {
        assert_snapshot!(name, shape(document(&scratch, command)));
    }
    let standings = scratch.read("term/standings.csv");
    assert_snapshot!("ladder_standings_csv", standings.lines().next().unwrap());
}
