//! A run or ladder that someone has sent never gets the rights of the user who opens it.

#![cfg(target_os = "linux")]

use std::fs;

use dealer_tests::{Run, Scratch, has_sandbox};
use serde_json::{Value, json};

const CALM: &str = "--timeout 60s --startup-timeout 2m -q";

/// Python that leaves the file `ran` in the scratch folder, if it has the user's rights.
fn trace(scratch: &Scratch) -> String {
    format!("try: open({:?}, 'w')\nexcept OSError: pass\n", scratch.path("ran"))
}

fn has_run(scratch: &Scratch) -> bool {
    fs::remove_file(scratch.path("ran")).is_ok()
}

/// Runs the dealer as someone who has made nothing here, and so has an empty cache.
fn as_stranger(scratch: &Scratch, arguments: &str, has_landlock: bool) -> Run {
    let mut command = scratch.command(arguments);
    command.env("XDG_CACHE_HOME", scratch.path("strangers-cache"));
    command.envs((!has_landlock).then_some(("DEALER_TEST_ONLY_LANDLOCK_ABI", "0")));
    command.output().unwrap().into()
}

fn edit_plan(scratch: &Scratch, edit: impl FnOnce(&mut Value)) {
    let mut plan: Value = serde_json::from_str(&scratch.read("run/run.json")).unwrap();
    edit(&mut plan);
    scratch.write("run/run.json", plan.to_string());
}

/// A finished run in `run`, and the path of its copy of the referee.
fn run_with_referee() -> (Scratch, String) {
    let scratch = Scratch::default();
    scratch.dealer("new referee game").exits(0);
    scratch.write(
        "game/referee.py",
        scratch
            .read("game/referee.py")
            .replace("\nrun(", &format!("\n{}run(", trace(&scratch)))
            .replace("\nif __name__", &format!("\n{}if __name__", trace(&scratch))),
    );
    scratch
        .dealer(&format!("2 builtin:random builtin:random --game game --out run {CALM}"))
        .exits(0);
    assert!(has_run(&scratch));
    let plan: Value = serde_json::from_str(&scratch.read("run/run.json")).unwrap();
    let copy = format!("run/referee/{}", plan["referee"]["hash"].as_str().unwrap());
    (scratch, copy)
}

#[test]
fn a_sent_referee_runs_confined_or_not_at_all() {
    let (scratch, _) = run_with_referee();
    for command in ["replay run 1", "report run", "resume run --only 1", "merge run --out whole"] {
        if has_sandbox() {
            as_stranger(&scratch, command, true).exits(0);
        }
        as_stranger(&scratch, command, false);
        assert!(!has_run(&scratch), "{command}");
    }
    as_stranger(&scratch, "replay run 1", false).exits(2).says("dealer trust run");
    as_stranger(&scratch, "replay whole 1", false).exits(2).says("dealer trust whole");

    // A referee that seems to have changed is not tried out either.
    edit_plan(&scratch, |plan| plan["referee"]["given"] = json!("python3 evil.py"));
    scratch.write("evil.py", trace(&scratch));
    as_stranger(&scratch, "resume run", true);
    assert!(!has_run(&scratch));
}

#[test]
fn ones_own_run_opens_without_a_sandbox_wherever_it_is_moved() {
    let (scratch, _) = run_with_referee();
    fs::remove_dir_all(scratch.path("game")).unwrap();
    fs::rename(scratch.path("run"), scratch.path("moved")).unwrap();
    let mut replay = scratch.command("replay moved 1");
    Run::from(replay.env("DEALER_TEST_ONLY_LANDLOCK_ABI", "0").output().unwrap()).exits(0);
    as_stranger(&scratch, "trust moved", false).exits(0);
    as_stranger(&scratch, "replay moved 1", false).exits(0);
}

#[test]
fn only_the_files_that_were_hashed_are_run() {
    let (scratch, copy) = run_with_referee();
    fs::remove_dir_all(scratch.path("game")).unwrap();
    scratch.write(&format!("{copy}/bisect.py"), "raise SystemExit(3)");
    scratch.dealer("replay run 1").exits(0);
    let referee = format!("{copy}/referee.py");
    scratch.write(&referee, scratch.read(&referee) + "# edited\n");
    scratch.dealer("replay run 1").exits(2).says("is not the one that judged");
}

#[test]
fn the_bots_of_a_sent_run_get_only_the_plain_sandbox() {
    let scratch = Scratch::default();
    scratch.dealer("new python bot").exits(0);
    scratch.write(
        "bot/bot.py",
        scratch
            .read("bot/bot.py")
            .replace("if __name__", &format!("{}if __name__", trace(&scratch))),
    );
    scratch.dealer(&format!("2 ./bot builtin:naive --out run {CALM}")).exits(0);
    scratch.dealer("ladder add ladder ./bot builtin:naive --no-sandbox").exits(0);
    assert!(has_run(&scratch));
    let again = "resume run --only 1";
    for command in [again, "ladder play ladder 2", "ladder final ladder --out final"] {
        as_stranger(&scratch, command, true).exits(2).says("without the sandbox");
    }
    if has_sandbox() {
        let sandbox = |readable: Value| json!({"memory": 1 << 30, "allow_read": readable});
        edit_plan(&scratch, |plan| plan["limits"]["sandbox"] = sandbox(json!(["/"])));
        as_stranger(&scratch, again, true).exits(2).says("read further files");
        edit_plan(&scratch, |plan| plan["limits"]["sandbox"] = sandbox(json!([])));
        as_stranger(&scratch, again, true).exits(0);
        scratch.write("diary.txt", "");
        edit_plan(&scratch, |plan| plan["entrants"][0]["bot"] = json!("./bot diary.txt"));
        as_stranger(&scratch, again, true).exits(2).says("could read your files");
    }
    std::os::unix::fs::symlink(scratch.path("diary.txt"), scratch.path("run/link")).unwrap();
    as_stranger(&scratch, "report run", true).exits(2).says("is a link");
    assert!(!has_run(&scratch));
}
