//! Workers that die, hang, wait, lie or cannot start.

use std::process::Stdio;

use dealer_tests::{eventually, has_sandbox, is_running};

use super::*;

const MATCH: &str = "40 misfit.py builtin:logic builtin:naive";

fn refusal(scratch: &Scratch, options: &str) -> Run {
    let bots = "builtin:logic builtin:naive builtin:naive";
    let run = scratch.dealer(&format!("9 {bots} --seed {SEED} --out refused {options}")).exits(1);
    assert_eq!(scratch.read("refused/games.jsonl"), "");
    std::fs::remove_dir_all(scratch.path("refused")).unwrap();
    assert!(!run.stderr.contains('\x1b'));
    run.says("no worker can play")
}

#[test]
fn workers_that_are_killed_in_mid_game_cost_nothing() {
    let (scratch, workers) = (scratch(), format!("{} --workers 3 --jobs 2", relay("dies")));
    let command = "120 misfit.py builtin:logic builtin:naive";
    assert_same_games(&scratch, command, &workers).says("is down, and is started again");
    assert!(scratch.read("launchers").lines().count() > 3);
}

#[test]
fn a_worker_that_hangs_is_replaced() {
    let scratch = scratch();
    let run = assert_same_games(&scratch, MATCH, &relay("hangs_once")).says("has said nothing");
    assert_all_on_workers(&scratch, &run);
}

#[test]
fn a_worker_in_a_queue_holds_up_nothing_and_is_withdrawn() {
    let scratch = scratch();
    // The run could otherwise be over before the queued one has noted its process id.
    scratch.write("later.sh", "until [ -s launchers ]; do sleep 0.05; done; exec \"$@\"");
    assert_same_games(&scratch, MATCH, &format!("{} --launch 'sh later.sh'", relay("queued")));
    assert!(!is_running(scratch.read("launchers").trim().parse().unwrap()));
}

#[test]
fn a_worker_that_cannot_play_is_refused_with_the_reason() {
    let scratch = scratch();
    refusal(&scratch, &relay("version=0.0.9")).says("has version 0.0.9");
    refusal(&scratch, &relay("slower=1000")).says("times as slow");
    refusal(&scratch, "--launch env --worker-dealer /no/dealer").says("status 127");
    if has_sandbox() {
        let options = "--sandbox --launch 'env DEALER_TEST_ONLY_LANDLOCK_ABI=0'";
        refusal(&scratch, options).says("cannot confine bots");
    }
    scratch.dealer(&format!("{MATCH} --launch 'shh lab3'")).exits(2).says("names no program");
    scratch.dealer(&format!("{MATCH} --workers 2")).exits(2).says("--launch");
    scratch.dealer("1 human builtin:naive --launch env").exits(2).says("a person cannot play");
}

#[test]
fn nothing_that_a_worker_says_is_stored_unchecked() {
    let scratch = scratch();
    refusal(&scratch, &relay("garbles")).says("something unexpected");
    for (change, flaw) in [
        (r#"{"ranks":[1,1,1],"winners":[0,1,2]}"#, "contradicts its moves"),
        (r#"{"number":4000000000}"#, "not a record of one of this run's games"),
        (r#"{"cell":7}"#, "not a record"),
        (r#"{"seats":[0,0,99]}"#, "not a record"),
        (r#"{"winners":[9]}"#, "not a record"),
        (r#"{"play":{"deal":"1","moves":""}}"#, "`play.deal`"),
        (r#"{"times":[]}"#, "wrong `times`"),
    ] {
        refusal(&scratch, &relay(&format!("sets={change}"))).says(flaw);
    }
    let workers = format!("{} --launch env", relay(r#"sets={"rounds":0}"#));
    assert_same_games(&scratch, MATCH, &workers);
}

#[test]
fn nothing_is_left_running_when_the_dealer_is_killed() {
    let scratch = scratch();
    let pids = scratch.path("bots");
    let bot = format!("import os\nprint(os.getpid(), file=open({pids:?}, 'a'), flush=True)\n");
    scratch.write("bot.py", bot + &scratch.read("misfit.py"));
    let workers = format!("{} {} --jobs 1", relay("queued"), relay("none"));
    // With the game named, no further process is started to try the bot as a one-shot player.
    let command =
        format!("9 'bot.py waits_for_file' builtin:naive --game deduction {CALM} {workers}");
    let mut dealer = scratch.command(&command).stdout(Stdio::null()).spawn().unwrap();
    let listed = |name: &str| {
        let text = std::fs::read_to_string(scratch.path(name)).unwrap_or_default();
        Vec::from_iter(text.lines().filter_map(|line| line.parse::<u32>().ok()))
    };
    eventually("a worker has started the bot", || {
        listed("bots").len() == 2 && listed("launchers").len() == 2
    });
    dealer.kill().unwrap();
    dealer.wait().unwrap();
    let all = [listed("bots"), listed("launchers")].concat();
    eventually("all have ended", || !all.iter().any(|&pid| is_running(pid)));
}

/// What a worker replies to the messages of a sound run, once `sound` in them has become `damaged`.
fn obey_damaged(scratch: &Scratch, sound: &str, damaged: &str) -> dealer_common::Result<String> {
    let messages = include_str!("../../fuzz/seeds/orders/clue");
    assert!(messages.contains(sound));
    let runtime = dealer_engine::Runtime::new(Default::default(), scratch.path(""), None);
    let replies = std::fs::File::create(scratch.path("replies")).unwrap();
    let messages = messages.replace(sound, damaged);
    dealer_engine::remote::obey_without_programs(&runtime, messages.as_bytes(), replies)?;
    Ok(scratch.read("replies"))
}

#[test]
fn a_worker_says_that_an_order_is_damaged() {
    let damage =
        [(r#""cell":0"#, r#""cell":1"#), ("[0,1]}", "[0]}"), (r#"seeds":["#, r#"seeds":[7,"#)];
    for (sound, damaged) in damage {
        let replies = obey_damaged(&scratch(), sound, damaged).unwrap();
        assert!(replies.contains("the order for game 1 came damaged"), "{replies}");
    }
}

#[test]
fn a_damaged_hash_cannot_make_a_worker_replace_another_folder() {
    let scratch = scratch();
    scratch.write("precious/notes", "mine");
    let hash = serde_json::to_string(&scratch.path("precious")).unwrap();
    let error = obey_damaged(&scratch, r#""0a""#, &hash).unwrap_err().to_string();
    assert!(error.contains("came damaged"), "{error}");
    assert_eq!(scratch.read("precious/notes"), "mine");
}
