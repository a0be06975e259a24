//! `dealer compare`.

use dealer_tests::{Scratch, misfit};

#[test]
fn each_verdict_can_be_reached() {
    let scratch = Scratch::default();
    for (arguments, verdict) in [
        ("builtin:naive builtin:random", "stronger"),
        ("builtin:random builtin:naive --seats 4 --against builtin:naive", "weaker"),
        ("builtin:naive builtin:naive", "equal"),
        ("builtin:naive builtin:naive --max-games 20", "undecided"),
    ] {
        let document =
            scratch.dealer(&format!("compare {arguments} --seed c --format json")).exits(0).json();
        assert_eq!(document["verdict"], verdict, "{document}");
        assert!(document["games"].as_u64() < Some(2000));
    }
    scratch
        .dealer("compare new=builtin:naive old=builtin:random")
        .exits(0)
        .prints("new is stronger than old.");
    scratch.dealer("compare builtin:naive builtin:random --seats 3").exits(2).says("--against");
}

#[test]
fn the_verdict_takes_games_in_schedule_order_and_survives_a_resume() {
    let scratch = Scratch::default();
    let result = |command: &str| {
        let document = scratch.dealer(&format!("{command} --format json")).exits(0).json();
        ["verdict", "games", "difference", "standings"].map(|key| document[key].clone())
    };
    let command = "compare builtin:logic builtin:naive --seats 3 --against builtin:naive --seed c";
    let expected = result(&format!("{command} --jobs 1"));
    assert_eq!(result(&format!("{command} --jobs 8 --out run")), expected);
    assert_eq!(result("resume run"), expected);
    let journal = scratch.read("run/games.jsonl");
    let mut straggler = scratch.read_lines("run/games.jsonl").remove(0);
    straggler["number"] = (expected[1].as_u64().unwrap() + 1).into();
    scratch.write("run/games.jsonl", format!("{journal}{straggler}\n"));
    assert_eq!(result("report run"), expected);
    assert_eq!(scratch.dealer("review run logic --format json").json()["games"], expected[1]);
    scratch.write("run/games.jsonl", journal.split_inclusive('\n').take(9).collect::<String>());
    assert_eq!(result("resume run"), expected);
}

#[test]
fn no_process_sees_a_deal_twice() {
    let scratch = Scratch::default();
    let bots = format!("builtin:naive builtin:random --against {}", misfit("records"));
    scratch
        .dealer(&format!("compare {bots} --game deduction --max-games 20 --timeout 30s --jobs 1"))
        .exits(0);
    let mut games = 0;
    for pid in scratch.read("starts").lines() {
        let messages = scratch.read_lines(&format!("received-{pid}.jsonl"));
        let seeds: Vec<u64> =
            messages.iter().filter_map(|message| message["seed"].as_u64()).collect();
        assert!((1..seeds.len()).all(|index| !seeds[..index].contains(&seeds[index])));
        games += seeds.len();
    }
    assert!(games >= 10 && scratch.read("starts").lines().count() == 2);
}
