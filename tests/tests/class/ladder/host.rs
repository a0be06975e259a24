//! The host's trouble is no student's fault, and a confined bot reaches nothing of the ladder.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;

use dealer_tests::{Run, Scratch, has_sandbox};
use serde_json::json;

use super::{CALM, bot, column, play, term, versions};

/// The dealer on a host that has no Python.
fn without_python(scratch: &Scratch, arguments: &str) -> Run {
    if std::fs::create_dir(scratch.path("bin")).is_ok() {
        symlink("/bin/sh", scratch.path("bin/sh")).unwrap();
    }
    scratch.command(arguments).env("PATH", scratch.path("bin")).output().unwrap().into()
}

#[test]
fn a_version_that_the_host_cannot_run_waits_and_loses_nothing() {
    let scratch = term();
    scratch.write("bo.py", bot("pass")).write("ada.py", bot("pass # new"));
    without_python(&scratch, "ladder add term bo.py ada.py").exits(1).says("bo: version 1 waits");
    let run = without_python(&scratch, "ladder play term 6 --format json")
        .exits(1)
        .says("cannot run ada");
    assert_eq!(run.json()["games"], 6);
    assert_eq!([&run.row("ada")["games"], &run.row("ada")["faults"]], [&json!(0), &json!({})]);
    assert_eq!(column(&run.json()["postponed"], "name"), ["bo"]);
    scratch.dealer("report term").exits(0).says("bo is postponed");
    scratch.dealer("grade term --by rating").exits(2).says("bo has no result because of the host");
    without_python(&scratch, "ladder final term --out cup").exits(1).says("ada is postponed");

    assert_eq!(play(&scratch, 6).row("ada")["version"], 2);
    assert_eq!(column(&versions(&scratch, "bo"), "state"), ["works"]);
}

#[test]
fn a_staff_bot_that_forfeits_is_named_and_never_benched() {
    let scratch = Scratch::default();
    scratch.write("staff.sh", "read hello; echo '{\"id\":1}'; read next; exit 1");
    scratch
        .dealer(&format!("ladder add term builtin:naive --bot staff.sh --no-sandbox {CALM}"))
        .exits(0);
    let run = play(&scratch, 60).says("the staff bot staff (version 1) forfeits");
    assert_eq!(run.row("staff")["faults"], json!({"crash": 60}));
}

#[test]
fn neither_a_bot_nor_its_build_can_read_the_database_or_another_bot() {
    if !has_sandbox() {
        return;
    }
    let scratch = Scratch::default();
    let add = format!("ladder add lib/term builtin:naive ada.py --allow-read lib {CALM}");
    scratch.write("lib/open.txt", "").write("ada.py", bot("pass")).dealer(&add).exits(0);
    let paths =
        ["open.txt", "term/ladder.sqlite", "term/ladder.sqlite-wal", "term/bots/ada@1/ada.py"];
    let [open, hidden @ ..] = paths.map(|name| scratch.path("lib").join(name));
    let spy = format!(
        "open({open:?})\nfor path in {hidden:?}:\n    try:\n        open(path)\n    \
         except PermissionError:\n        continue\n    raise SystemExit('read ' + path)\n"
    );
    scratch.write("spy/look.py", &spy).write("spy/main.py", spy + &bot("pass"));
    scratch.write("spy/bot.toml", "build = 'python3 look.py'\nrun = 'python3 main.py'");
    scratch.dealer("ladder add lib/term spy").exits(0);
    let run = scratch.dealer("ladder play lib/term 3 --format json").exits(0);
    assert_eq!([&run.row("spy")["games"], &run.row("spy")["faults"]], [&json!(3), &json!({})]);
}
