//! `dealer autograder`, in the folders that Gradescope makes.

#![cfg(target_os = "linux")]

use std::{collections::BTreeMap, fs, os::unix::fs::PermissionsExt};

use dealer_tests::{Run, Scratch, is_root, skip};
use serde_json::Value;

use super::{SLEUTH, misfit_file, unzip};

const CUP: &str = "submissions = 'handed-in'\nroster = 'class.csv'\ngames_per_bot = 6\n\
                   timeout = '30s'\nstartup_timeout = '50s'\nbots = ['builtin:random', 'ta=../staff/ta.py']\n\
                   [entrants.ada]\nexclude = 'copied'";

const NO_LANDLOCK: (&str, &str) = ("DEALER_TEST_ONLY_LANDLOCK_ABI", "0");

/// Gradescope's folders, with the files of an autograder's zip. Other users may pass through them.
fn server_with(files: &BTreeMap<String, Vec<u8>>) -> Scratch {
    let server = Scratch::default();
    for (name, contents) in files {
        server.write(&format!("autograder/source/{name}"), contents);
    }
    server.write("autograder/run_autograder", &files["run_autograder"]);
    for path in ["", "autograder/source/dealer"] {
        fs::set_permissions(server.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    server
}

fn pack(laptop: &Scratch, options: &str) -> Scratch {
    laptop.dealer(&format!("autograder cup.toml --out grader.zip {options}")).exits(0);
    server_with(&unzip(fs::read(laptop.path("grader.zip")).unwrap()))
}

fn submit(server: &Scratch, bot: &str) -> Value {
    server.write("autograder/submission/bot.py", bot);
    let mut script = server.program("bash");
    script.arg("run_autograder").current_dir(server.path("autograder"));
    Run::from(script.output().unwrap()).exits(0);
    serde_json::from_str(&server.read("autograder/results/results.json")).unwrap()
}

#[test]
fn its_two_scripts_grade_a_submission_on_another_machine() {
    let laptop = Scratch::default();
    laptop.write("course/cup.toml", CUP).write("staff/ta.py", SLEUTH);
    laptop.write("course/class.csv", "name\nada").write("course/handed-in/ada.py", SLEUTH);
    let pack = "autograder course/cup.toml --out grader.zip --languages python";
    laptop.dealer(&format!("{pack} --scale 0=2,tb=10")).exits(2).says("no entrant is called `tb`");
    laptop.dealer(&format!("{pack} --scale 0=2,1=10")).exits(0).says("points to 10");
    let files = unzip(fs::read(laptop.path("grader.zip")).unwrap());
    drop(laptop);
    let names = [
        "course/outside/1/ta.py",
        "course/tournament.toml",
        "dealer",
        "run_autograder",
        "setup.sh",
    ];
    assert_eq!(files.keys().collect::<Vec<_>>(), names);
    assert!(!String::from_utf8_lossy(&files["course/tournament.toml"]).contains("copied"));

    let server = server_with(&files);
    Run::from(server.program("bash").arg("autograder/source/setup.sh").output().unwrap()).exits(0);

    let results = submit(&server, SLEUTH);
    let score = results["leaderboard"][0]["value"].as_f64().unwrap();
    assert!((results["score"].as_f64().unwrap() - (2.0 + 8.0 * score)).abs() < 0.006, "{results}");
    assert!(results["tests"][0]["output"].as_str().unwrap().contains("Games:    6"), "{results}");

    let results = submit(&server, &misfit_file("raises"));
    let output = results["tests"][0]["output"].as_str().unwrap();
    assert!(results["score"] == 2.0 && output.contains("\n{\"type\":\"game_start\""), "{results}");

    let results = submit(&server, "import wits\n");
    let output = results["tests"][0]["output"].as_str().unwrap();
    assert!(results["score"] == 0 && output.contains("No module named 'wits'"), "{results}");

    // A broken autograder must give no score, not even the one before.
    server.write("autograder/source/course/outside/1/ta.py", "import wits\n");
    let run = server.program("bash").arg("autograder/run_autograder").output().unwrap();
    assert!(!run.status.success() && !server.path("autograder/results/results.json").exists());
}

#[test]
fn what_a_staff_bot_lacks_shows_before_the_upload() {
    let scratch = Scratch::default();
    scratch.write("ta.py", "import brains\n").write("brains.py", SLEUTH);
    scratch.write("cup.toml", "bots = ['ta.py']\nsandbox = false\nstartup_timeout = '50s'");
    scratch.dealer("autograder cup.toml --dry-run").exits(2).says("--with");
    scratch.dealer("autograder cup.toml --dry-run --with brains.py").exits(0);
    scratch.write("cup.toml", "submissions = '.'");
    scratch.dealer("autograder cup.toml --dry-run").exits(2).says("your own bots");
}

#[test]
fn without_landlock_a_submission_is_kept_from_the_secrets_or_gets_no_score() {
    let laptop = Scratch::default();
    laptop.write("ta.py", SLEUTH);
    laptop.write(
        "cup.toml",
        "bots = ['ta.py']\ngames_per_bot = 2\ntimeout = '30s'\nstartup_timeout = '50s'",
    );
    let server = pack(&laptop, "");
    let root = server.path("autograder").display().to_string();
    let nosy = format!(
        "import glob, os, sys\n\
         assert os.getuid() != 0 and open('/dev/stdin') and open('own.log', 'w')\n\
         assert not glob.glob('/tmp/.tmp*/private/*/run.json')\n\
         assert not os.access('{root}/results', os.W_OK)\n\
         for secret in ['{root}/source/course/ta.py', f'/proc/{{os.getppid()}}/cwd/ta.py']:\n    \
             assert not os.access(secret, os.R_OK)\n\
         exec({SLEUTH:?})\n"
    );
    server.write("autograder/submission/bot.py", nosy);
    let grade = || {
        let mut script = server.program("bash");
        Run::from(script.arg("autograder/run_autograder").envs([NO_LANDLOCK]).output().unwrap())
    };
    if !is_root() {
        grade().exits(1).says("there is no score");
        return skip("only root can run a bot as another user");
    }
    grade().exits(0);
    let results = server.read("autograder/results/results.json");
    assert!(results.contains("Games:    2"), "{results}");

    // Nothing has closed this folder to other users.
    fs::set_permissions(laptop.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let mut by_hand = laptop.command("autograder cup.toml --grade ta.py --out results.json");
    Run::from(by_hand.envs([NO_LANDLOCK]).output().unwrap()).exits(1).says("could get at");
    assert!(!laptop.path("results.json").exists());
}

#[test]
fn the_zip_keeps_further_files_and_the_modules_of_a_referee() {
    let laptop = Scratch::default();
    let referee = "from dealer_referee import run\nimport board\n\
                   def play(t): t.points = [t.ask(s, 'pick', legal=board.MOVES) for s in range(2)]\n\
                   run(play, name='highest', seats=2)\n";
    laptop.write("rules/referee.py", referee).write("rules/moves-3.txt", "1 2 3");
    let read = "import os\nMOVES = [*map(int, open(f'{os.path.dirname(__file__)}/moves-{3}.txt').read().split())]";
    laptop.write("rules/board.py", read);
    laptop.write("cup.toml", "game = 'rules/referee.py'\nbots = ['builtin:random']\ngames_per_bot = 2\nstartup_timeout = '50s'");
    let server = pack(&laptop, "--with rules/moves-3.txt");
    laptop.dealer("new python bot --game rules/referee.py").exits(0);
    let results = submit(&server, &laptop.read("bot/bot.py"));
    assert!(results["leaderboard"][0]["value"].is_number(), "{results}");
}

#[test]
fn the_setup_installs_packages_and_replaces_an_old_node() {
    let laptop = Scratch::default();
    laptop.write("cup.toml", "bots = ['builtin:naive']");
    let server = pack(&laptop, "--languages javascript --pip numpy --pip 'open_spiel>=1.5'");
    for (tool, script) in [
        ("tools/node", "exit 1"),
        ("tools/curl", "tar -cz -C maker node-v22"),
        ("tools/python3", "echo \"$@\" >> asked"),
        ("maker/node-v22/bin/node", ""),
        ("autograder/source/dealer", "command -v node >> \"$HOME/asked\""),
    ] {
        server.write(tool, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(server.path(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut setup = server.program("bash");
    setup.env("PATH", format!("{}:/usr/bin:/bin", server.path("tools").display()));
    setup.env("HOME", server.path("")).arg("autograder/source/setup.sh");
    Run::from(setup.output().unwrap()).exits(0);
    let asked = server.read("asked");
    assert!(asked.contains("-m pip install -- numpy open_spiel>=1.5\n"), "{asked}");
    assert!(asked.ends_with("autograder/source/node/bin/node\n"), "{asked}");
}

#[test]
fn a_slow_bot_plays_the_games_that_fit_and_one_that_fits_none_is_told_so() {
    let scratch = Scratch::default();
    let grade = |cup: &str, bot: &str, limit: &str| {
        scratch.write(
            "cup.toml",
            format!("bots = ['builtin:naive']\ntimeout = 'none'\nstartup_timeout = 'none'\n{cup}"),
        );
        scratch.write("bot.py", bot);
        scratch.dealer(&format!("autograder cup.toml --grade bot.py --out results.json {limit}"))
    };
    // The first gauntlet has two games, which take so long that twice as many do not fit.
    // The seed is fixed, since a game that the rival wins at its first guess does not wait for the bot.
    scratch.dealer("new python starter").exits(0);
    let pause = "    MyBot.game_start = lambda *_: __import__('time').sleep(4)\n    run(";
    let slow = scratch.read("starter/bot.py").replace("    run(", pause);
    grade("games_per_bot = 300\nseed = 'slow'", &slow, "--time-limit 30s").exits(0);
    assert!(scratch.read("results.json").contains("time for only 2 games"));

    grade("", "import time\ntime.sleep(600)", "--time-limit 1s").exits(1).says("no score");
    let results: Value = serde_json::from_str(&scratch.read("results.json")).unwrap();
    assert!(results.get("score").is_none() && results["output"].is_string(), "{results}");
    grade("memory = '1GiB'", "", "").exits(2).says("--container-memory");
}

#[test]
fn a_comparison_can_require_its_verdict() {
    let scratch = Scratch::default();
    let compare =
        |rest| scratch.dealer(&format!("compare builtin:logic builtin:random --seed 1 {rest}"));
    compare("--require stronger").exits(0);
    compare("--require equal,stronger").exits(0);
    compare("--require weaker").exits(1).prints("logic is stronger").says("not weaker");
    compare("--require stronger --max-games 2").exits(1).says("undecided");
}
