//! Trouble on the host postpones a result, and never lowers one.
#![cfg(target_os = "linux")]

use std::os::unix::{fs::symlink, process::CommandExt};

use dealer_tests::{Run, Scratch, binary, can_mount, eventually, is_root, require};
use serde_json::json;

use super::{options, small_bot::bot};

const LEAGUE: &str = "tournament in --game deduction --seats 2 --games-per-bot 6";
const GAUNTLET: &str =
    "tournament in --game deduction --gauntlet --bot builtin:naive --games-per-bot 6";

fn class() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("in/ada.py", bot("pass")).write("in/cy.py", bot("pass"));
    scratch
}

/// The dealer on a host that has Python and a shell, and nothing else.
fn on_a_bare_host(scratch: &Scratch, arguments: &str) -> Run {
    if std::fs::create_dir(scratch.path("bin")).is_ok() {
        let asked =
            scratch.program("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        symlink(Run::from(asked.unwrap()).stdout.trim(), scratch.path("bin/python3")).unwrap();
        symlink("/bin/sh", scratch.path("bin/sh")).unwrap();
    }
    scratch.command(arguments).env("PATH", scratch.path("bin")).output().unwrap().into()
}

/// The dealer after a shell has run `prelude`.
fn after(scratch: &Scratch, prelude: &str, arguments: &str) -> Run {
    let script = format!("{prelude} && exec \"$0\" {arguments}");
    scratch.program("bash").args(["-c", &script, binary("dealer")]).output().unwrap().into()
}

#[track_caller]
fn assert_postponed(scratch: &Scratch, run: Run, cause: &str) {
    let document = run.exits(1).says(cause).says("dealer resume").json();
    assert_eq!(document["excluded"], json!([]));
    let mut postponed = document["postponed"].as_array().unwrap().iter();
    assert!(
        postponed.any(|one| one["name"] == "bo" && one["reason"].as_str().unwrap().contains(cause))
    );
    assert!(document["standings"].as_array().unwrap().iter().all(|row| row["name"] != "bo"));
    let (sheet, feedback) =
        (scratch.read("run/standings.csv"), scratch.read("run/feedback/bo.txt"));
    assert!(
        sheet.lines().any(|row| row.starts_with(",bo,,,,,,,,") && row.contains(cause)),
        "{sheet}"
    );
    assert!(feedback.contains(cause) && !feedback.contains("Score"), "{feedback}");
    scratch.dealer("report run").prints("Postponed").prints(cause);
}

#[track_caller]
fn assert_resume_gives_the_unbroken_run(scratch: &Scratch, command: &str) {
    let unbroken = scratch.dealer(&format!("{command} --out whole {}", options())).exits(0).json();
    let resumed = scratch.dealer("resume run --format json").exits(0).json();
    for key in ["games", "standings", "excluded", "postponed"] {
        assert_eq!(resumed[key], unbroken[key], "{key}");
    }
    assert_eq!(resumed["postponed"], json!([]));
}

/// A C program that only starts the Python bot in `moves.txt`.
const IN_C: &str = "#include <unistd.h>\nint main(void) { return execlp(\"python3\", \"python3\", \"moves.txt\", (char *)0); }";

#[test]
fn a_missing_compiler_postpones_a_submission_whether_or_not_it_proves_sound() {
    let Some(_) = require("cc", "apt-get install gcc") else { return };
    for command in [LEAGUE, GAUNTLET] {
        for source in [IN_C, "int main(void) { unfinished"] {
            let scratch = class();
            scratch.write("in/bo/main.c", source).write("in/bo/moves.txt", bot("pass"));
            let run = on_a_bare_host(&scratch, &format!("{command} --out run {}", options()));
            assert_postponed(&scratch, run, "`cc` is not installed");
            on_a_bare_host(&scratch, "resume run").exits(1).says("`cc` is not installed");
            assert_resume_gives_the_unbroken_run(&scratch, command);
        }
    }
}

#[test]
fn a_runtime_that_a_script_lacks_is_waited_for_until_the_instructor_gives_up() {
    let scratch = class();
    scratch.write("in/bo.sh", "#!/bin/sh\nruby bot.rb\n");
    scratch.write("in/typo.sh", "#!/bin/sh\npyhton3 bot.py\n");
    let run = on_a_bare_host(&scratch, &format!("{GAUNTLET} --out run {}", options())).exits(1);
    assert_eq!(run.json()["excluded"][0]["name"], "typo");
    assert_eq!(run.json()["postponed"][0]["name"], "bo");
    let cys_games = scratch.read("run/games.jsonl").matches("\"cy\"").count();
    let resumed = on_a_bare_host(&scratch, "resume run --exclude-postponed --format json").exits(0);
    assert_eq!((resumed.row("cy"), cys_games), (run.row("cy"), 6));
    assert!(resumed.json()["excluded"].to_string().contains("`ruby` is not installed"));
    assert!(!resumed.stderr.contains("Playing"), "{}", resumed.stderr);
}

#[test]
fn a_limit_of_the_host_postpones_a_bot_at_its_start_or_in_play() {
    let files = "[open('/dev/null') for _ in range(300)]";
    for (command, limit, when, need) in [
        (LEAGUE, "-n 200", "kind == 'hello'", files),
        (GAUNTLET, "-n 200", "kind == 'make_accusation'", files),
        (LEAGUE, "-v 4000000", "kind == 'make_accusation'", "__import__('mmap').mmap(-1, 5 << 30)"),
        (GAUNTLET, "-f 2048", "kind == 'hello'", "open('table', 'wb').write(bytes(3 << 20))"),
    ] {
        let scratch = class();
        scratch.write("in/bo.py", bot(&format!("if {when}: {need}")));
        let run = after(
            &scratch,
            &format!("ulimit {limit}"),
            &format!("{command} --out run {}", options()),
        );
        assert_postponed(&scratch, run, &format!("ulimit {}", &limit[..2]));
        assert_resume_gives_the_unbroken_run(&scratch, command);
    }
}

#[test]
fn a_bot_cannot_blame_a_sound_host() {
    let scratch = class();
    let excuses = "No space left on device; Too many open files; MemoryError; sh: 1: sh: not found";
    scratch.write("in/bo.py", bot(&format!("sys.exit('{excuses}')")));
    scratch.write("in/dee.py", bot("if games: sys.exit('sh: 1: ghc: not found')"));
    let run = on_a_bare_host(&scratch, &format!("{LEAGUE} --out run {}", options())).exits(0);
    assert_eq!(run.json()["excluded"][0]["name"], "bo");
    assert_eq!(run.row("dee")["faults"], json!({"crash": 6}));
}

#[test]
fn a_full_temporary_folder_postpones_a_build() {
    let scratch = class();
    if require("cc", "apt-get install gcc").is_none() || !can_mount() {
        return;
    }
    scratch
        .write("in/bo/main.c", IN_C)
        .write("in/bo/moves.txt", bot("pass"))
        .write("small/.keep", "");
    let script = format!(
        "mount -t tmpfs -o size=16k tmpfs small && TMPDIR=$PWD/small exec \"$0\" {LEAGUE} --out run {}",
        options()
    );
    let run =
        scratch.program("unshare").args(["-m", "sh", "-c", &script, binary("dealer")]).output();
    assert_postponed(&scratch, run.unwrap().into(), "no space is left");
    assert_resume_gives_the_unbroken_run(&scratch, LEAGUE);
}

#[test]
fn too_few_processes_neither_panic_the_dealer_nor_cost_a_mark() {
    // The limit counts all of a user's processes, so the test needs a user that has no others.
    const UNUSED_ID: u32 = 54_871;
    if !is_root() {
        return;
    }
    let scratch = Scratch::default();
    let forking =
        include_str!("../../../bots/sandbox/plain.sh").replacen("\n", "\n(true) || exit 1\n", 1);
    scratch.write("in/ada.sh", &forking).write("in/bo.sh", &forking);
    std::fs::copy(binary("dealer"), scratch.path("dealer")).unwrap();
    let owner = format!("{UNUSED_ID}:{UNUSED_ID}");
    assert!(scratch.program("chown").args(["-R", &owner, "."]).status().unwrap().success());
    let run = |limit: u32| {
        let script =
            format!("ulimit -u {limit} && exec ./dealer {LEAGUE} --out run-{limit} {}", options());
        let mut shell = scratch.program("bash");
        shell
            .uid(UNUSED_ID)
            .gid(UNUSED_ID)
            .env("PATH", "/usr/bin:/bin")
            .env("XDG_CACHE_HOME", scratch.path("cache"));
        Run::from(shell.args(["-c", &script]).output().unwrap())
    };
    let ample = run(500).exits(0).json();
    let mut failures = 0;
    for limit in [1, 2, 3, 4, 5, 12] {
        let run = run(limit);
        if run.status == Some(0) {
            assert_eq!(run.json()["standings"], ample["standings"]);
        } else {
            assert!(!run.exits(1).stderr.contains("is excluded"));
            failures += 1;
        }
    }
    assert!(failures > 0);
}

#[test]
fn a_file_system_without_flock_still_admits_one_dealer_at_a_time() {
    let Some(_) = require("cc", "apt-get install gcc") else { return };
    let scratch = class();
    scratch.write(
        "no.c",
        "#include <errno.h>\nint flock(int f, int how) { errno = ENOLCK; return -1; }",
    );
    assert!(
        scratch
            .program("cc")
            .args(["-shared", "-fPIC", "-o", "no.so", "no.c"])
            .status()
            .unwrap()
            .success()
    );
    let gate = scratch.path("gate").display().to_string();
    scratch.write(
        "in/bo.py",
        bot(&format!("while games and not os.path.exists('{gate}'): time.sleep(0.02)")),
    );
    let dealer = |arguments: &str| {
        let mut command = scratch.command(arguments);
        command.env("LD_PRELOAD", scratch.path("no.so"));
        command
    };
    let mut first = dealer(&format!("{LEAGUE} --out run {}", options()));
    std::thread::scope(|scope| {
        let first = scope.spawn(move || Run::from(first.output().unwrap()));
        eventually("the run has begun", || scratch.path("run/run.json").exists());
        let (second, was_locked) =
            (dealer("resume run").output(), scratch.path("run/dealer.lock").exists());
        scratch.write("gate", "");
        Run::from(second.unwrap()).exits(2).says("another dealer is using");
        first.join().unwrap().exits(0);
        assert!(was_locked && !scratch.path("run/dealer.lock").exists());
    });
}
