//! The commands, flags, output fields and Python names that outside programs may rely on.
//!
//! `tests/surface.txt` lists them. Lines are added to it, and none that has been released is ever
//! changed or removed.

use std::{collections::BTreeSet, fs};

use dealer_tests::{Scratch, in_checkout, misfit};
use serde_json::Value;

/// Objects whose keys are names of bots or cards.
const BY_NAME: [&str; 2] = [".timing", ".cards"];

const PYTHON_NAMES: &str = "
import dealer_referee, dealer_sdk, inspect, re, sys
sys.stdout = sys.__stdout__
for module, name in [(it, name) for it in (dealer_referee, dealer_sdk) for name in it.__all__]:
    print(f'{module.__name__}.{name}')
    item = getattr(module, name)
    bases = [it for it in getattr(item, '__mro__', []) if it.__module__ == module.__name__]
    for base in bases:
        assigned = re.findall('self[.]([a-z_]+)(?::[^=]+)? = ', inspect.getsource(base))
        for member in [*vars(base), *assigned, *getattr(base, '__annotations__', [])]:
            if not member.startswith('_'):
                print(f'{module.__name__}.{name}.{member}')
";

fn flags(scratch: &Scratch) -> Vec<String> {
    flags_under(scratch, "")
}

/// `parent` is empty, or a command with a blank after it.
fn flags_under(scratch: &Scratch, parent: &str) -> Vec<String> {
    let help = scratch.dealer(&format!("help {parent}")).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let mut lines = Vec::new();
    for command in listed.filter_map(|line| line.split_whitespace().next()) {
        if !parent.is_empty() && command == "help" {
            continue;
        }
        let command = format!("{parent}{command}");
        lines.push(format!("dealer {command}"));
        if command == "ladder" {
            lines.extend(flags_under(scratch, "ladder "));
        }
        let help = scratch.dealer(&format!("help {command}")).exits(0).stdout;
        // What a flag does is indented further.
        for line in help.lines().filter(|line| !line.starts_with("       ")) {
            let flags = line.split([' ', ',']).filter(|word| !word.is_empty());
            let flags = flags.take_while(|word| word.starts_with('-'));
            lines.extend(flags.map(|flag| format!("dealer {command} {flag}")));
        }
    }
    lines
}

fn add_fields(path: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().for_each(|it| add_fields(&format!("{path}[]"), it, lines))
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                let key = if BY_NAME.iter().any(|map| path.ends_with(map)) { "*" } else { key };
                lines.push(format!("{path}.{key}"));
                add_fields(&format!("{path}.{key}"), value, lines);
            }
        }
        _ => {}
    }
}

fn fields(scratch: &Scratch) -> Vec<String> {
    const CALM: &str = "--seed a-seed-that-is-long-enough --timeout none --startup-timeout 2m";
    let mut lines = Vec::new();
    let mut print = |label: &str, arguments: &str| {
        let document = scratch.dealer(&format!("{arguments} --format json")).json();
        add_fields(&format!("{label} "), &document, &mut lines);
    };
    scratch.write("handed-in/empty.txt", "");
    let bots = "--bot builtin:random --bot builtin:naive --bot builtin:logic";
    let cup =
        format!("tournament handed-in {bots} --seats 2,3 --games-per-bot 6 --no-sandbox {CALM}");
    print("tournament --dry-run", &format!("{cup} --dry-run"));
    print("tournament", &format!("{cup} --out cup"));
    print(
        "run",
        &format!("4 builtin:naive {} {CALM} --no-bench --out run", misfit("unknown_card")),
    );
    print("compare", &format!("compare builtin:logic builtin:random --max-games 4 {CALM}"));
    let sweep = "tune builtin:{} --values naive,logic --against builtin:random --games 4";
    print("tune", &format!("{sweep} {CALM}"));
    print("replay", "replay run 1");
    print("review", "review cup random");
    print("check", &format!("check {} --game deduction {CALM}", misfit("unknown_card")));
    print("doctor", "doctor");
    let game = format!("'{}'", in_checkout("example-games/dilemma/referee.py"));
    print("check-referee", &format!("check-referee {game} --games 4 {CALM}"));
    let randoms = "builtin:random builtin:random";
    print("run --game", &format!("2 {randoms} --game {game} {CALM} --out refereed"));
    print("replay --game", "replay refereed 1");
    print(
        "ladder add",
        &format!("ladder add term builtin:naive builtin:logic --no-sandbox {CALM}"),
    );
    print("ladder play", "ladder play term 4");
    print("ladder show", "ladder show term");
    print("ladder show NAME", "ladder show term naive");
    scratch.write("seat", scratch.dealer("replay cup 1 --seat 0 --format json").stdout);
    print("solve", "solve seat");
    scratch.write("notes", include_str!("../../fuzz/seeds/notes/player"));
    print("solve", "solve notes --why pipe");

    // Only a crash has `stderr`, and only the games of a changed bot an `edition`.
    scratch.write("changing.py", include_str!("../../bots/misfit.py"));
    scratch.dealer(&format!("1 'changing.py raises' {CALM} --out again")).exits(0);
    scratch.write("changing.py", scratch.read("changing.py") + "\n");
    scratch.dealer("resume again --replay-changed").exits(0);
    // Only a fault in a process that has played before has `after`.
    scratch
        .dealer(&format!("9 {} {CALM} -j1 --max-rounds 1 --out later", misfit("unknown_card 3")))
        .exits(0);
    for game in ["run", "again", "later", "refereed"]
        .map(|dir| scratch.read_lines(&format!("{dir}/games.jsonl")))
        .concat()
    {
        add_fields("games.jsonl ", &game, &mut lines);
    }
    scratch.dealer("report cup --anonymous").exits(0);
    scratch.dealer("grade cup --scale 0=0,1=10").exits(0);
    for file in ["standings.csv", "cells.csv", "head-to-head.csv", "aliases.csv", "marks.csv"] {
        let text = scratch.read(&format!("cup/{file}"));
        let columns = (1..).zip(text.lines().next().unwrap().split(','));
        lines.extend(columns.map(|(place, name)| format!("{file} {place:02} {name}")));
    }
    lines
}

fn python_names(scratch: &Scratch) -> Vec<String> {
    let mut python = scratch.program("python3");
    python.args(["-B", "-c", PYTHON_NAMES]).env("PYTHONPATH", in_checkout("sdk/python"));
    let listed = dealer_tests::Run::from(python.output().unwrap()).exits(0).stdout;
    listed.lines().map(str::to_owned).collect()
}

#[test]
fn all_that_was_promised_is_there_and_all_that_is_there_is_promised() {
    let scratch = Scratch::default();
    let found = [flags(&scratch), fields(&scratch), python_names(&scratch)].concat();
    // `starter_names` and the site's tests have the rest.
    assert_promised(&found, |line| !line.starts_with("starter ") && !line.starts_with("site "));
}

/// Asserts that `found` is just those lines of `tests/surface.txt` that `is_covered` picks.
pub fn assert_promised(found: &[String], is_covered: impl Fn(&str) -> bool) {
    let found: BTreeSet<&str> = found.iter().map(String::as_str).collect();
    let promised = fs::read_to_string(in_checkout("tests/surface.txt")).unwrap();
    let promised: BTreeSet<&str> = promised.lines().filter(|line| is_covered(line)).collect();
    let [gone, new] = [promised.difference(&found), found.difference(&promised)]
        .map(|lines| lines.map(|line| format!("{line}\n")).collect::<String>());
    assert!(gone.is_empty(), "programs may rely on these:\n{gone}");
    assert!(
        new.is_empty(),
        "if these are to be kept for good, add them to tests/surface.txt:\n{new}"
    );
}
