//! Playing on workers.

mod failures;
mod marks;
mod same_games;
mod ssh;

use dealer_tests::{Run, Scratch, in_checkout};
use serde_json::Value;

const SEED: &str = "a-seed-that-no-worker-may-ever-see";
/// No result may depend on how busy the machine is.
const CALM: &str = "--timeout 60s --startup-timeout 2m";

/// A folder with the bot `misfit.py`, and `relay.py` to spoil a worker.
fn scratch() -> Scratch {
    let scratch = Scratch::default();
    for name in ["misfit.py", "relay.py"] {
        copy(&scratch, &format!("tests/bots/{name}"), name);
    }
    scratch
}

fn copy(scratch: &Scratch, original: &str, name: &str) {
    scratch.write(name, std::fs::read(in_checkout(original)).unwrap());
}

/// The option for a worker with one of `relay.py`'s quirks.
fn relay(quirk: &str) -> String {
    let command = format!("python3 relay.py {}", shell_words::quote(quirk));
    format!("--launch {}", shell_words::quote(&command))
}

/// A run's games in order, without what differs from one machine or process to another.
fn games(scratch: &Scratch, out: &str) -> Vec<Value> {
    let mut games = scratch.read_lines(&format!("{out}/games.jsonl"));
    games.sort_by_key(|game| game["number"].as_u64());
    for game in &mut games {
        game.as_object_mut().unwrap().retain(|key, _| !["times", "worker"].contains(&&**key));
        for fault in game["faults"].as_array_mut().unwrap() {
            let kept = ["seat", "round", "kind", "cause"];
            fault.as_object_mut().unwrap().retain(|key, _| kept.contains(&&**key));
        }
    }
    games
}

/// The `worker` of each game that has one.
fn workers_of(scratch: &Scratch, out: &str) -> Vec<Value> {
    let games = scratch.read_lines(&format!("{out}/games.jsonl"));
    games.iter().filter_map(|game| game.get("worker").cloned()).collect()
}

/// Plays `command` into `here`, and with the options `workers` into `there`, and gives the latter run.
#[track_caller]
fn assert_same_games(scratch: &Scratch, command: &str, workers: &str) -> Run {
    let command = format!("{command} --seed {SEED} {CALM}");
    scratch.dealer(&format!("{command} --out here")).exits(0);
    let run = scratch.dealer(&format!("{command} --out there {workers}")).exits(0);
    let (here, there) = (games(scratch, "here"), games(scratch, "there"));
    assert_eq!(here.len(), there.len(), "{}", run.stderr);
    for (here, there) in here.iter().zip(&there) {
        assert_eq!(here, there, "{}", run.stderr);
    }
    run
}

#[track_caller]
fn assert_all_on_workers(scratch: &Scratch, run: &Run) {
    assert_eq!(workers_of(scratch, "there").len(), games(scratch, "there").len(), "{}", run.stderr);
}
