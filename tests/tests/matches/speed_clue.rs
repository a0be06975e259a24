//! Entries of the Speed Clue contest, which talk over a socket.

use dealer_tests::{Scratch, has_sandbox, is_running};
use serde_json::json;

const RULES: &str = "--game clue --rule strict=true --seed 1";
const CALM: &str = "--timeout 1m --startup-timeout 1m";
const OTHERS: &str = "builtin:random builtin:random";

fn with_entry() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("entry.py", include_str!("../../bots/speed_clue_entry.py"));
    scratch
}

#[track_caller]
fn assert_all_ended(scratch: &Scratch) {
    assert!(!scratch.read("pids").lines().any(|pid| is_running(pid.parse().unwrap())));
}

#[test]
fn an_entry_plays_many_games_at_every_table() {
    let scratch = with_entry();
    for others in 2..=5 {
        let others = "builtin:random ".repeat(others);
        let run = format!("12 speedclue:entry.py {others} {RULES} {CALM} -j1 --format json");
        let run = scratch.dealer(&run).exits(0);
        assert!(run.row("entry")["wins"].as_u64() > Some(8), "{}", run.stdout);
        assert_eq!(run.stderr, "");
    }
    assert_eq!(scratch.read("pids").lines().count(), 4);
    assert!(scratch.path("done").exists());
    assert_all_ended(&scratch);
}

#[test]
fn case_padding_pieces_and_chatter_change_no_move() {
    let scratch = with_entry();
    let play = |out: &str, entry: &str| {
        let bots = format!("'e=speedclue:python3 entry.py {entry}' {OTHERS}");
        // The round limit causes a forced guess, which the contest's protocol does not have.
        scratch.dealer(&format!("2 {bots} {RULES} {CALM} -j1 --max-rounds 9 --out {out}")).exits(0);
        let mut games = scratch.read_lines(&format!("{out}/games.jsonl"));
        games.iter_mut().for_each(|game| drop(game["times"].take()));
        assert!(games.iter().all(|game| game["faults"] == json!([])), "{games:?}");
        games
    };
    assert_eq!(play("tidy", ""), play("untidy", "untidy"));
}

#[test]
fn thinking_before_an_ok_is_charged() {
    let scratch = with_entry();
    let game = format!("1 'speedclue:entry.py ponders' {OTHERS} {RULES} --startup-timeout 1m");
    let run = scratch.dealer(&format!("{game} --timeout 50ms")).exits(0);
    run.says("no answer within 50 ms").says("asked:  reset 3 ");
}

#[test]
fn each_misdeed_gets_a_fault_that_says_what_to_fix() {
    let scratch = with_entry();
    let (patient, hasty) = (CALM, "--timeout 400ms --startup-timeout 1m");
    for (misdeed, limits, status, complaint, fix) in [
        ("never_connects", "--startup-timeout 1s", 2, "did not connect within 1 s", "PORT"),
        ("leaves", patient, 2, "exited with status 0", "must connect to that port"),
        ("rude", patient, 2, "got:    hello", "a blank and `alive`"),
        ("crashes", patient, 0, "exited with status 1", "stderr: ValueError: no idea"),
        ("hangs", hasty, 0, "no answer within 400 ms", "one read is one message"),
        ("hangs_up", patient, 0, "it closed its connection", "until `done`"),
        ("nonsense", patient, 0, "got:    Plum, I think", "as in `suggest Pl Kn Li`"),
        ("two_people", patient, 0, "asked:  suggest\n", "a person, a weapon and a location"),
        ("half", hasty, 0, "still unfinished", "got:    suggest Gr\n"),
    ] {
        let run = format!("1 'speedclue:entry.py {misdeed}' {OTHERS} {RULES} {limits}");
        scratch.dealer(&run).exits(status).says(complaint).says(fix);
    }
    assert_all_ended(&scratch);
}

#[test]
fn a_table_at_which_it_cannot_play_is_refused() {
    let scratch = with_entry();
    scratch.write("deck.toml", "person = ['a', 'b']\nweapon = ['c', 'd']\nlocation = ['e', 'f']");
    let refuses = |arguments: String, complaint| {
        scratch.dealer(&format!("{arguments} {CALM}")).exits(2).says(complaint);
    };
    let three = format!("1 speedclue:entry.py {OTHERS}");
    refuses(three.clone(), "plays only clue; pass --game clue");
    refuses(format!("{three} {RULES} --rule deck=deck.toml"), "knows only a deck of 6 people");
    refuses(format!("1 speedclue:entry.py builtin:naive {RULES}"), "3 to 6 seats, not 2");
    refuses("check speedclue:entry.py --seats 7".to_owned(), "3 to 6 seats, not 7");
    scratch.write("cup.toml", "bots = ['speedclue:entry.py', 'builtin:naive']");
    let cup = format!("tournament cup.toml {RULES} --out cup");
    refuses(format!("{cup} --seats 2 --no-sandbox"), "3 to 6 seats, not 2");
    if has_sandbox() {
        refuses(format!("{three} {RULES} --sandbox"), "the sandbox allows none");
        refuses(format!("{cup} --seats 2"), "pass --no-sandbox");
    }
    scratch.dealer(&format!("{three} --game clue {CALM}")).exits(0).says("add --rule strict=true");
}

#[test]
fn an_entry_is_checked_compared_and_entered_in_a_tournament() {
    let scratch = with_entry();
    let check = |entry| scratch.dealer(&format!("check '{entry}' --rule strict=true {CALM}"));
    check("speedclue:entry.py").exits(0).prints("clue");
    check("speedclue:entry.py nonsense").exits(1).prints("Plum, I think");

    let compare = "compare speedclue:entry.py builtin:random --against builtin:random";
    let run = scratch.dealer(&format!("{compare} --max-games 6 {RULES} {CALM}"));
    assert!(run.prints("entry").stderr.find("fault").is_none());
    scratch.write("cup.toml", "bots = ['speedclue:entry.py', 'builtin:naive', 'builtin:logic']");
    let cup =
        format!("tournament cup.toml --games-per-bot 6 --no-sandbox --out cup {RULES} {CALM}");
    scratch.dealer(&cup).exits(0);
    scratch.dealer("resume cup").exits(0);
    assert!(scratch.read_lines("cup/games.jsonl").iter().all(|it| it["faults"] == json!([])));
    assert_all_ended(&scratch);
}
