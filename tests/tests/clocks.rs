//! Tests that a bot times out only through its own slowness, and not because the machine is busy.
//! Each test overloads one core itself, and leaves wide margins.
//!
//! They are a separate binary, so that no other test runs on that core.
#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use dealer_tests::{Run, Scratch, eventually, in_checkout};
use rustix::{
    process::{Pid, Signal, kill_process},
    thread::{CpuSet, sched_getaffinity, sched_setaffinity},
};
use serde_json::{Value, json};

fn thinker(arguments: &str) -> String {
    let script = in_checkout("tests/bots/sandbox/thinker.py");
    format!("{} {arguments}", shell_words::quote(&script))
}

/// Plays one game, with the thinker on a core that `crowd` spinning threads also use. Returns its
/// faults, the milliseconds that each accusation really took, and the run.
fn play(how: &str, crowd: usize, options: &str) -> (Value, Vec<u64>, Run) {
    let allowed = sched_getaffinity(None).unwrap();
    let core = (0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).unwrap();
    let (scratch, over, began) = (Scratch::default(), AtomicBool::new(false), Instant::now());
    let all_pinned = Barrier::new(crowd + 1);
    let spin = || {
        let mut only = CpuSet::new();
        only.set(core);
        let pinned = sched_setaffinity(None, &only);
        all_pinned.wait();
        pinned.unwrap();
        while !over.load(Ordering::Relaxed) && began.elapsed() < Duration::from_secs(60) {
            std::hint::spin_loop();
        }
    };
    let mut dealer = scratch.command("1 --game deduction --startup-timeout 60 --format json");
    dealer.arg(thinker(&format!("{how} {core}"))).args(options.split(' ')).args(["--out", "run"]);
    let run = thread::scope(|scope| {
        (0..crowd).for_each(|_| drop(scope.spawn(spin)));
        all_pinned.wait();
        let output = dealer.output();
        over.store(true, Ordering::Relaxed);
        Run::from(output.unwrap()).exits(0)
    });
    let log = scratch.read("run/logs/thinker.log");
    let took = log.lines().filter_map(|line| line.strip_prefix("took ")?.parse().ok()).collect();
    (run.row("thinker")["faults"].clone(), took, run)
}

#[test]
fn waiting_for_a_core_is_not_charged() {
    for (how, options) in [("compute", "--no-sandbox"), ("in_a_thread", "--sandbox")] {
        let options = format!("--timeout 200ms --max-rounds 2 {options}");
        let (faults, took, run) = play(&format!("{how} 60"), 5, &options);
        assert_eq!(faults, json!({}), "{}", run.stderr);
        assert!(took.iter().any(|&millis| millis > 200), "the core was not crowded: {took:?}");
        assert!(run.json()["timing"]["thinker"]["slowest_ms"].as_f64().unwrap() < 250.0);
    }
}

#[test]
fn short_waits_do_not_use_up_the_game_time() {
    let (faults, took, run) = play("compute 5", 6, "--game-time 500ms --max-rounds 40");
    assert_eq!(faults, json!({}), "{}", run.stderr);
    assert!(took.iter().sum::<u64>() > 500, "the core was not crowded: {took:?}");
}

#[test]
fn the_game_time_runs_out_on_a_slow_bot() {
    let (faults, took, run) = play("compute 40", 0, "--game-time 200ms --max-rounds 40");
    assert_eq!(faults, json!({"timeout": 1}));
    assert!(took.len() <= 6, "{took:?}");
    run.says("for the whole game");
}

#[test]
fn sleeping_is_charged_on_a_busy_machine_too() {
    // The bot would wake before the dealer gives up on a starved bot, so only charging the sleep
    // can cause this timeout.
    let (faults, ..) = play("sleep 1500", 2, "--timeout 200ms --max-rounds 1");
    assert_eq!(faults, json!({"timeout": 1}));
}

#[test]
fn a_bot_gains_nothing_by_crowding_itself() {
    let (faults, ..) = play("in_a_crowd 600", 0, "--timeout 200ms --max-rounds 1");
    assert_eq!(faults, json!({"timeout": 1}));
}

#[test]
fn a_bot_that_starves_itself_meets_the_ceiling() {
    // It needs less CPU time than its limit, but gets a thousandth of a core.
    let (faults, ..) = play("meekly 40", 3, "--timeout 100ms --max-rounds 1");
    assert_eq!(faults, json!({"timeout": 1}));
}

#[test]
fn reply_times_are_reported() {
    let (_, _, run) = play("sleep 30", 0, "--timeout 60 --max-rounds 4");
    let timing = &run.json()["timing"]["thinker"];
    let [median, slowest] = ["median_ms", "slowest_ms"].map(|key| timing[key].as_f64().unwrap());
    assert!(25.0 < median && median <= slowest, "{timing}");
}

#[test]
fn a_tournament_suspends_a_burner_between_its_turns_and_no_other_bot() {
    let scratch = Scratch::default();
    let [burner, honest] = ["burn 0", "sleep 100"].map(thinker);
    let bots = [format!("burner={burner}"), format!("honest={honest}")];
    scratch.write("cup.toml", format!("bots = {}\nseats = 2\ngames_per_bot = 100", json!(bots)));
    let arguments = "tournament cup.toml --out run -j 1 --max-rounds 8 --timeout 60 --verbose";
    let mut dealer = scratch.command(arguments);
    let mut dealer = dealer.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(dealer.stderr.take().unwrap()).lines().map(Result::unwrap);
    let before: Vec<_> = lines.by_ref().take_while(|line| !line.contains("suspended")).collect();
    let pid = before.iter().find_map(|line| Some(line.split_once("burner ! pid ")?.1)).unwrap();
    let after = thread::spawn(move || lines.collect::<Vec<_>>().join("\n"));

    let state = || std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    eventually("the burner is stopped", || state().contains(") T "));
    let games = || scratch.read("run/games.jsonl").lines().count();
    let so_far = games();
    eventually("it plays on", || games() > so_far + 1);
    eventually("it is stopped again", || state().contains(") T "));
    kill_process(Pid::from_child(&dealer), Signal::INT).unwrap();
    dealer.wait().unwrap();

    assert!(!after.join().unwrap().contains("suspended"));
    assert!(scratch.read("run/logs/burner.log").contains("suspended"));
    assert!(scratch.read_lines("run/games.jsonl").iter().all(|game| game["faults"] == json!([])));
}
