//! Every way in which a bot can misbehave, and what the dealer makes of it.

use dealer_tests::{Run, Scratch, eventually, is_running, misfit};
use serde_json::{Value, json};

/// Far more than an honest reply takes, even on a busy machine.
const PATIENT: &str = "--timeout 30s --startup-timeout 50s";

fn play(scratch: &Scratch, games: u32, quirk: &str, options: &str) -> Run {
    let bot = misfit(quirk);
    let run = scratch
        .dealer(&format!("{games} {bot} builtin:naive --seed t --jobs 1 --format json {options}"))
        .exits(0);
    assert_eq!(run.json()["games"], games);
    assert_eq!(run.row("naive")["faults"], json!({}));
    run
}

/// Asserts that the quirk forfeits game 2, and no other game.
#[track_caller]
fn forfeits(quirk: &str, options: &str, kind: &str) -> Run {
    let scratch = Scratch::default();
    let run =
        play(&scratch, 3, &format!("{quirk} 2"), &format!("--fixed-seats --out run {options}"));
    assert_eq!(run.row("misfit")["faults"], json!({kind: 1}), "{}", run.stderr);
    let games = scratch.read_lines("run/games.jsonl");
    assert_eq!(
        (&games[1]["ranks"], &games[1]["faults"][0]["kind"]),
        (&json!([2, 1]), &json!(kind))
    );
    // A crash is tried again in a new process, which has played no earlier games.
    let after = if kind == "crash" { "" } else { "--after 'misfit=1' " };
    run.says("misfit forfeits game 2 in round")
        .says("asked:")
        .says("mend:")
        .says(&format!("--seed t {after}--only 2"))
}

fn forgiven(quirk: &str) -> Run {
    let run = play(&Scratch::default(), 4, quirk, PATIENT);
    assert_eq!(run.row("misfit")["faults"], json!({}), "{}", run.stderr);
    run
}

fn assert_all_gone(scratch: &Scratch) {
    let pids: Vec<u32> = scratch.read("pids").lines().map(|pid| pid.parse().unwrap()).collect();
    assert!(!pids.is_empty());
    eventually("they are gone", || !pids.iter().any(|&pid| is_running(pid)));
}

#[test]
fn silence_is_a_timeout() {
    forfeits("hang", "--timeout 1s", "timeout").says("no reply within 1 s").says("flush");
    if cfg!(target_os = "linux") {
        forfeits("spins", "--timeout 1s", "timeout").says("a loop that never ends");
    }
}

#[test]
fn a_late_reply_never_answers_a_later_request() {
    forfeits("late", "--timeout 1s", "timeout");
}

#[test]
fn a_bot_that_stops_reading_times_out() {
    let scratch = Scratch::default();
    // The last of 32 seats is never asked, so its notices pile up until the pipe is full.
    let others = "builtin:naive ".repeat(31);
    let options =
        "--game three-of-a-crime --max-rounds 1 --fixed-seats --jobs 1 --timeout 1s --format json";
    let run = scratch.dealer(&format!("400 {others} {} {options}", misfit("deaf"))).exits(0);
    assert!(run.row("misfit")["faults"]["timeout"].as_u64() >= Some(1));
    run.says("stopped reading");
}

#[test]
fn a_line_that_misses_being_a_reply_is_quoted_and_explained() {
    for (quirk, lesson) in [("no_id", "it has no \"id\""), ("python_dict", "Python dict")] {
        let run = forfeits(quirk, "--timeout 1s", "timeout").says("warning: misfit printed a line");
        assert_eq!(run.stderr.matches(lesson).count(), 2, "{}", run.stderr);
        assert_eq!(run.stderr.matches("got:    {").count(), 2);
    }
    forfeits("no_newline", "--timeout 1s", "timeout").says("end the reply with a newline");
}

#[test]
fn a_whole_game_can_have_a_limit() {
    forfeits("late", "--timeout 30s --game-time 2s", "timeout").says("2 s for the whole game");
}

#[test]
fn an_exit_is_a_crash_even_without_a_time_limit() {
    // The crash is in the process's first game, so the game is not retried in a new process.
    for (quirk, says) in [
        ("raises", "exited with status 1"),
        ("killed", "signal 9 (SIGKILL)"),
        ("closes_stdout", "closed its stdout"),
        ("exits_behind_child", "exited with status 3"),
    ] {
        let scratch = Scratch::default();
        let run = play(&scratch, 2, &format!("{quirk} 1"), "--timeout none").says(says);
        assert_eq!(run.row("misfit")["faults"], json!({"crash": 1}));
        if quirk == "exits_behind_child" {
            assert_all_gone(&scratch);
        }
    }
    forfeits("raises", PATIENT, "crash").says("stderr: KeyError");
}

#[test]
fn a_bad_reply_is_malformed() {
    for (quirk, lesson) in [
        ("not_utf8", "not UTF-8"),
        ("not_json", "not JSON"),
        ("glued", "other text on its line"),
        ("several_lines", "several lines"),
        ("wrong_id", "but the request has id"),
        ("text_id", "as a number"),
        ("missing_field", "lacks `person`"),
        ("wrong_type", "`weapon` is wrong"),
        ("twice", "never twice"),
    ] {
        forfeits(quirk, PATIENT, "malformed").says(lesson).says("got:");
    }
    let run =
        play(&Scratch::default(), 2, "answers_notices", PATIENT).says("do not reply to notices");
    assert_eq!(run.row("misfit")["faults"], json!({"malformed": 2}));
}

#[test]
fn a_move_against_the_rules_is_illegal() {
    for (game, quirk, lesson) in [
        ("deduction", "unknown_card", "did you mean `Dean's Office`?"),
        ("deduction", "wrong_category", "`Laptop` is not a person"),
        ("deduction", "shows_other_card", "not in `options`"),
        ("deduction", "hides_card", "showed nothing"),
        ("cluedo", "unknown_card", "there is no card 0"),
        ("cluedo", "asks_itself", "its own"),
        ("cluedo", "repeats_card", "card 1 twice"),
        ("cluedo", "asks_nothing", "no cards"),
        ("cluedo", "short_guess", "guessed 1 card, but the solution has 3"),
        ("cluedo", "shows_other_card", "not in `options`"),
        ("cluedo", "hides_card", "showed nothing"),
        ("three-of-a-crime", "unknown_card", "`a` is not a suspect"),
        ("three-of-a-crime", "repeats_card", "`pto` twice"),
        ("three-of-a-crime", "short_guess", "guessed 1 suspect"),
    ] {
        forfeits(quirk, &format!("--game {game} {PATIENT}"), "illegal").says(lesson);
    }
    let (leaver, asker) = (misfit("asks_itself"), misfit("asks_leaver"));
    let run = Scratch::default()
        .dealer(&format!("1 {leaver} {asker} builtin:naive --game cluedo --fixed-seats {PATIENT}"));
    run.exits(0).says("it asked seat 0, which has left");
}

#[test]
fn too_much_output_is_a_flood() {
    forfeits("long_line", PATIENT, "flood").says("on one line");
    forfeits("much_chatter", PATIENT, "flood").says("of chatter");
}

#[test]
fn harmless_habits_are_no_fault() {
    for quirk in ["none", "crlf_and_bom", "extra_fields", "byte_by_byte", "much_stderr"] {
        assert_eq!(forgiven(quirk).stderr, "");
    }
    assert_eq!(forgiven("chatter").stderr.matches("belongs on stderr").count(), 1);
}

#[test]
fn starting_has_its_own_limit() {
    let run = play(&Scratch::default(), 1, "slow_start", "--timeout 2s --startup-timeout 50s");
    assert_eq!(run.row("misfit")["faults"], json!({}));
    let too_slow = format!("1 {} --startup-timeout 200ms", misfit("slow_start"));
    Scratch::default().dealer(&too_slow).exits(2).says("misfit failed `hello`: timeout");
}

#[test]
fn a_bot_that_exits_after_each_game_plays_the_same_games() {
    assert_eq!(forgiven("one_game").json()["standings"], forgiven("none").json()["standings"]);
}

#[test]
fn failing_a_later_hello_forfeits_at_round_zero() {
    let scratch = Scratch::default();
    play(&scratch, 3, "starts_once", &format!("--game deduction --fresh --out run {PATIENT}"));
    let faults: Vec<Value> = scratch
        .read_lines("run/games.jsonl")
        .iter()
        .map(|game| game["faults"][0].clone())
        .collect();
    assert_eq!(faults[0], Value::Null);
    for fault in &faults[1..] {
        assert_eq!((&fault["kind"], &fault["round"]), (&json!("crash"), &json!(0)));
    }
}

#[test]
fn failing_the_first_hello_stops_the_run() {
    let run = Scratch::default().dealer(&format!("5 builtin:naive {}", misfit("no_hello")));
    assert_eq!(
        run.exits(2).says("misfit failed `hello`: crash").says("no module named wits").stdout,
        ""
    );
}

#[test]
fn nothing_outlives_the_run() {
    let scratch = Scratch::default();
    play(&scratch, 2, "lingers", &format!("--game deduction {PATIENT}"));
    if cfg!(target_os = "linux") {
        assert_all_gone(&scratch);
    }
}

#[test]
fn a_bot_that_keeps_failing_is_benched_and_each_fault_is_shown_once() {
    let run = play(&Scratch::default(), 60, "wrong_id", &format!("--fixed-seats {PATIENT}"));
    assert_eq!(run.row("misfit")["faults"], json!({"malformed": 50, "benched": 10}));
    assert_eq!(run.stderr.matches("fault: ").count(), 1);
    run.says("misfit is benched").says("malformed (wrong id) in 50 games");

    for (option, faults) in
        [("", json!({"timeout": 5, "benched": 2})), ("--no-bench", json!({"timeout": 7}))]
    {
        let scratch = Scratch::default();
        let run = play(&scratch, 7, "hang", &format!("--fixed-seats --timeout 100ms {option}"));
        assert_eq!(run.row("misfit")["faults"], faults);
        assert_all_gone(&scratch);
    }
}

#[test]
fn a_bots_text_cannot_steer_the_terminal() {
    for quirk in ["escape_card", "raises"] {
        let run =
            play(&Scratch::default(), 1, quirk, &format!("--verbose {PATIENT}")).says("fault: ");
        assert!(!run.stderr.contains(['\x1b', '\x07']), "{:?}", run.stderr);
    }
}

#[test]
fn the_command_in_a_fault_plays_that_game_again() {
    let scratch = Scratch::default();
    let first = scratch
        .dealer(&format!("9 {} builtin:naive --fixed-seats {PATIENT}", misfit("wrong_id 7")))
        .exits(0);
    let command = first.stderr.lines().find_map(|line| line.strip_prefix("  again:  ")).unwrap();
    let again = Run::from(scratch.program("sh").args(["-c", command]).output().unwrap()).exits(0);
    assert!(first.stdout.contains(again.stdout.lines().next().unwrap()));
    again.prints("Game 7: ").prints("1 game of").says("forfeits game 7");
}
