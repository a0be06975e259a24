//! `dealer autograder`, in the folders that Gradescope makes.

#![cfg(target_os = "linux")]

use std::fs;

use dealer_tests::{Run, Scratch};
use serde_json::Value;

use super::{SLEUTH, misfit_file, unzip};

const CUP: &str = "submissions = 'handed-in'\nroster = 'class.csv'\ngames_per_bot = 6\n\
                   timeout = '30s'\nstartup_timeout = '50s'\nbots = ['builtin:random', 'ta=../staff/ta.py']\n\
                   [entrants.ada]\nexclude = 'copied'";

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

    let server = Scratch::default();
    for (name, contents) in &files {
        server.write(&format!("autograder/source/{name}"), contents);
    }
    server.write("autograder/run_autograder", &files["run_autograder"]);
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
fn a_comparison_can_require_its_verdict() {
    let scratch = Scratch::default();
    let compare =
        |rest| scratch.dealer(&format!("compare builtin:logic builtin:random --seed 1 {rest}"));
    compare("--require stronger").exits(0);
    compare("--require equal,stronger").exits(0);
    compare("--require weaker").exits(1).prints("logic is stronger").says("not weaker");
    compare("--require stronger --max-games 2").exits(1).says("undecided");
}
