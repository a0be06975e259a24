//! `dealer check-referee`.

use super::{CALM, with_referee};

#[test]
fn a_game_with_sides_is_checked_with_them() {
    let rules =
        "assert t.seats == 4\nt.points = [t.ask(seat, 'pick', legal=[1, 2]) for seat in range(4)]";
    let bots = [("bot.py", "2")];
    let scratch = super::with_game("seats=(2, 6), sides=[[0, 2], [1, 3]]", rules, &bots);
    let run =
        scratch.dealer(&format!("check-referee game.py bot.py builtin:random --games 4 {CALM} -v"));
    run.exits(0).prints("4 seats").says(r#""sides":[[0,2],[1,3]]"#);
}

#[test]
fn each_mistake_is_named() {
    for (mistake, name, why) in [
        ("unseeded", "the same game twice", "does not repeat under one seed"),
        ("stateful", "a fresh start", "keeps state between games"),
        ("endless' --seats '1", "an end", "never ends"),
        ("unstoppable", "an end", "did not answer `stop`"),
        ("free_nagging", "forfeits", "asks a seat that has forfeited"),
        ("free_trusting", "nonsense moves", "TypeError"),
        ("unflushed' --referee-timeout '3s", "flushing", "did not flush"),
        ("chatty", "a clean stdout", "send debug text to stderr"),
        ("rare_crash", "whole games", "the referee's own bug"),
    ] {
        let command =
            format!("check-referee 'referee.py {mistake}' --games 10 {CALM} --format json");
        let document = with_referee().dealer(&command).exits(1).json();
        let checks = document["checks"].as_array().unwrap().iter();
        let failed: Vec<_> = checks.filter(|check| check["status"] == "failed").collect();
        assert!(failed.len() == 1 && failed[0]["name"] == name, "{mistake}: {document:#}");
        assert!(failed[0]["detail"].as_str().unwrap().contains(why), "{mistake}: {document:#}");
    }
}

#[test]
fn a_sound_referee_passes_and_the_advantage_of_each_seat_is_measured() {
    let scratch = with_referee();
    scratch
        .dealer(&format!("check-referee 'referee.py free' 'sayer.py 2' --games 5 {CALM}"))
        .exits(0)
        .prints("passed.");
    scratch.write(
        "biased.py",
        super::REFEREE.replace("+= one[\"move\"]", "+= one[\"move\"] + 5 * seat"),
    );
    let run = scratch
        .dealer(&format!("check-referee biased.py --seats 2 --games 100 {CALM} --format json"));
    let seats = &run.exits(0).json()["seats"];
    for (seat, points, wins) in [(0, 4.0, 0.0), (1, 14.0, 1.0)] {
        assert!((seats[seat]["points"].as_f64().unwrap() - points).abs() < 0.5, "{seats}");
        assert_eq!(seats[seat]["win_rate"], wins);
    }
}
