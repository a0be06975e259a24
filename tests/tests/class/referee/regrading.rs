//! Changed referees, appeals, and late or replaced entrants.

use std::collections::BTreeSet;

use dealer_tests::Scratch;
use serde_json::Value;

use super::{PICK, tournament, with_game, write_bot, write_game};

/// A finished gauntlet in which `high` wins every game, and `low` loses every game.
fn gauntlet() -> Scratch {
    let bots = [("class/high.py", "3"), ("class/low.py", "1"), ("staff.py", "2")];
    let scratch = with_game("seats=2", PICK, &bots);
    tournament(&scratch, "--gauntlet --bot staff.py --games-per-bot 2").exits(0);
    scratch
}

fn field_of_games(scratch: &Scratch, field: &str) -> Vec<Value> {
    scratch.read_lines("run/games.jsonl").iter().map(|game| game[field].clone()).collect()
}

#[test]
fn the_recorded_moves_are_scored_again_if_only_the_scoring_has_changed() {
    let scratch = gauntlet();
    let moves = field_of_games(&scratch, "play");
    write_game(&scratch, "seats=2", &PICK.replace("[t.ask", "[-t.ask"));
    let run = scratch.dealer("resume run --replay-changed --format json").exits(0);
    assert_eq!(run.says("scored again").row("low")["score"], 1.0);
    assert_eq!(field_of_games(&scratch, "play"), moves);
    assert!(scratch.path("run/before-1/games.jsonl").exists());
    scratch.dealer("replay run 1").exits(0);

    write_game(&scratch, "seats=2", &PICK.replace("legal=", "hint=1, legal="));
    let run = scratch.dealer("resume run --replay-changed --format json").exits(0);
    assert_eq!(run.says("on fresh deals").row("low")["score"], 0.0);
}

#[test]
fn an_appeal_is_heard_by_the_referee_that_gave_the_mark() {
    let scratch = gauntlet();
    write_game(&scratch, "seats=2", &PICK.replace("[t.ask", "[-t.ask"));
    scratch.dealer("resume run --only 1").exits(0).says("ended as its record did");
    scratch.dealer("resume run --keep-games").exits(0).says("their results stand");
    scratch.dealer("resume run --only 1").exits(0).says("ended as its record did");
    scratch.dealer("replay run 1").exits(0);
}

#[test]
fn whoever_hands_in_later_gets_deals_that_nobody_has_seen() {
    let (scratch, mut seen, mut known_games) = (gauntlet(), BTreeSet::new(), 0);
    for (file, choice, option) in [
        ("class/high.py", "3", ""),
        ("class/tardy.py", "3", "--add-late"),
        ("class/low.py", "2", "--replay-changed"),
        ("class/last.py", "1", "--add-late"),
        ("staff.py", "1", "--replay-changed"),
    ] {
        write_bot(&scratch, file, choice);
        scratch.dealer(&format!("resume run {option}")).exits(0);
        let plays = field_of_games(&scratch, "play").split_off(known_games);
        let deals: BTreeSet<String> = plays.iter().map(|play| play["deal"].to_string()).collect();
        assert!(deals.len() == 2 && deals.is_disjoint(&seen), "{file}");
        known_games += plays.len();
        seen.extend(deals);
    }
    scratch.dealer("grade run --scale 0=0,1=10").exits(0);
    let marks = scratch.read("run/marks.csv");
    assert!(marks.contains(",tardy,10,true") && marks.contains(",low,10,false"), "{marks}");
}

#[test]
fn only_the_students_who_are_named_play_again() {
    let scratch = gauntlet();
    write_bot(&scratch, "class/high.py", "1");
    write_bot(&scratch, "class/low.py", "3");
    write_game(&scratch, "seats=2", &PICK.replace("[t.ask", "[-t.ask"));
    scratch.dealer("resume run --replay-changed=lwo").exits(2).says("no entrant `lwo`");
    let run = scratch.dealer("resume run --replay-changed=low --format json").exits(0);
    assert_eq!(["high", "low"].map(|name| run.row(name)["score"].clone()), [1.0, 1.0]);
}
