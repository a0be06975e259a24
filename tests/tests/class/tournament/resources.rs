//! How many bots start at once, how many stay in memory, and who takes the time.

use dealer_tests::Scratch;
use serde_json::json;

use super::{options, small_bot::bot};

/// A class in which each bot runs `hook`, where `MARKS` stands for a folder that they all can write
/// to.
fn class_of(size: usize, hook: &str) -> Scratch {
    let scratch = Scratch::default();
    std::fs::create_dir(scratch.path("marks")).unwrap();
    let hook = hook.replace("MARKS", &scratch.path("marks").display().to_string());
    for student in 0..size {
        scratch.write(&format!("in/s{student}.py"), bot(&hook));
    }
    scratch
}

/// The lines that the bots have logged, without the dealer's headings.
fn logged(scratch: &Scratch, size: usize) -> Vec<String> {
    let logs: String = (0..size).map(|it| scratch.read(&format!("run/logs/s{it}.log"))).collect();
    logs.lines().filter(|line| !line.starts_with("[dealer]")).map(str::to_owned).collect()
}

/// The largest number that any bot has logged.
fn most_logged(scratch: &Scratch, size: usize) -> usize {
    logged(scratch, size).iter().map(|line| line.parse().expect(line)).max().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn bots_that_compute_as_they_start_take_turns() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let heavy = r#"if kind == "hello":
    os.mkdir(f"MARKS/{os.getpid()}")
    while time.process_time() < 0.55: pass
    print(len(os.listdir("MARKS")), file=sys.stderr)
    os.rmdir(f"MARKS/{os.getpid()}")"#;
    let scratch = class_of(cores + 2, heavy);
    let command = "tournament in --seats 2 --games-per-bot 1 --jobs 1 --out run --no-sandbox";
    assert_eq!(
        scratch.dealer(&format!("{command} {}", options())).exits(0).json()["excluded"],
        json!([])
    );
    assert!(most_logged(&scratch, cores + 2) <= cores);
}

#[cfg(target_os = "linux")]
#[test]
fn idle_bots_stay_within_their_budget_and_small_ones_all_stay() {
    let play = |megabytes: u32| {
        let hook = format!(
            "if kind == 'hello': table = b'x' * ({megabytes} << 20); print(1, file=sys.stderr)"
        );
        let scratch = class_of(8, &hook);
        let command =
            "tournament in --game deduction --seats 2 --games-per-bot 4 --jobs 1 --memory 64MiB";
        let run = scratch.dealer(&format!("{command} --out run {}", options())).exits(0);
        assert!(
            run.json()["standings"]
                .as_array()
                .unwrap()
                .iter()
                .all(|row| row["faults"] == json!({}))
        );
        logged(&scratch, 8).len()
    };
    assert_eq!(play(0), 8);
    // At most three fit in 128 MiB, so five must start again in each of the two rounds.
    assert!(play(40) >= 8 + 2 * 5);
}

#[test]
fn a_slow_or_restarting_entrant_is_named() {
    let slow = "if kind == 'game_start': time.sleep(0.5)";
    let restarting = "if kind == 'hello': time.sleep(0.5)\nif kind == 'game_end': sys.exit(0)";
    std::thread::scope(|scope| {
        for (hook, advice) in [(slow, "--game-time"), (restarting, "--startup-timeout")] {
            scope.spawn(move || {
                let scratch = Scratch::default();
                scratch.write("in/bo.py", bot(hook));
                let command = "tournament in --game deduction --bot builtin:naive --games-per-bot 12 --jobs 1";
                let run = scratch.dealer(&format!("{command} --out run {}", options())).exits(0);
                let run = run.says("warning: bo has taken").says(advice).says("Time:\n  bo has");
                assert!(!run.stderr.contains("naive has taken"), "{}", run.stderr);
            });
        }
    });
}
