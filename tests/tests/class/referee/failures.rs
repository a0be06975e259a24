//! A referee's bug is never a bot's fault.

use serde_json::json;

use super::{CALM, REFEREE, with_referee};

const BOTS: &str = "builtin:random builtin:random";

#[test]
fn a_game_that_the_referee_spoils_is_not_scored_and_the_others_are() {
    for (mistake, why) in [
        ("rare_crash", "the referee's own bug"),
        ("rare_junk", "send debug text to stderr"),
        ("rare_empty", "a step needs an `ask`"),
        ("rare_seat", "names seat 9"),
        ("rare_nan", "must be finite"),
        ("rare_blame", "made one of its `legal` moves"),
        ("rare_flood", "a line of over 4 MiB"),
        ("rare_hang' --referee-timeout '2s", "did not answer within 2 s"),
    ] {
        let command = format!("6 {BOTS} --game 'referee.py {mistake}' {CALM} --format json");
        let run =
            with_referee().dealer(&command).exits(1).says(why).says("not scored").says("--only");
        assert!((1..6).contains(&run.json()["games"].as_u64().unwrap()), "{mistake}");
        assert_eq!(run.row("random")["faults"], json!({}));
    }
}

#[test]
fn a_referee_that_always_fails_stops_the_run() {
    let run = with_referee().dealer(&format!("100000 {BOTS} --game 'referee.py crash' {CALM}"));
    run.exits(1).says("the referee's own bug").says("before any game");
}

#[test]
fn a_comparison_goes_on_past_games_that_are_not_scored() {
    let command = format!(
        "compare 'sayer.py 3' 'sayer.py 1' --game 'referee.py rare_crash' {CALM} --max-games 2000"
    );
    let run = with_referee().dealer(&format!("{command} --format json")).exits(1);
    assert_ne!(run.json()["verdict"], "undecided");
}

#[test]
fn resume_plays_the_missing_games_once_the_referee_is_fixed() {
    let scratch = with_referee();
    let start = format!("20 {BOTS} --game 'referee.py rare_crash' {CALM} --format json");
    scratch.dealer(&format!("{start} --out run")).exits(1);
    scratch.dealer("resume run").exits(1).says("the referee's own bug");

    let fixed = REFEREE.replace("seed % 5 == 0", "False");
    scratch.write("referee.py", fixed.replace("+= one", "+= 10 * one"));
    scratch.dealer("resume run").exits(1).says("differently").says("--replay-changed");

    scratch.write("referee.py", &fixed);
    let resumed = scratch.dealer("resume run --format json").exits(0).says("takes over").json();
    assert_eq!(resumed["standings"], scratch.dealer(&start).exits(0).json()["standings"]);

    scratch.write("referee.py", fixed.replace("+= one", "+= 10 * one"));
    let again = scratch.dealer("resume run --replay-changed --format json").exits(0);
    assert!(again.json()["games"] == 20 && again.row("random")["points"].as_f64() > Some(20.0));
}

#[test]
fn a_legal_move_that_has_no_action_number_fails_the_referee() {
    let scratch = with_referee();
    let play = |start: &str| {
        let rules = format!("{start}; t.ask(0, 'go', legal=[{{'b': 1, 'a': 2}}])");
        let referee = format!(
            "from dealer_referee import run\ndef play(t): {rules}\nrun(play, name='n', seats=1, actions=[0])"
        );
        scratch.write("numbered.py", referee);
        scratch.dealer(&format!("1 builtin:random --game numbered.py {CALM}"))
    };
    play("pass").exits(1).says("is not among its `actions`");
    play("t.start(0, actions=[0, {'a': 2, 'b': 1}])").exits(0);
}
