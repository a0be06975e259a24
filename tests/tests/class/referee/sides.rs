//! Sides: one entrant plays several seats, and counts once.

use dealer_games::seed::{Purpose, Seed};
use dealer_tests::{Run, Scratch};
use serde_json::{Value, json};

use super::{CALM, PICK, tournament, with_game};

/// `moody` forfeits some games, and only at its side's last request.
const BOTS: [(&str, &str); 5] = [
    ("class/high.py", "3"),
    ("class/low.py", "1"),
    ("class/lucky.py", "1 + m['luck'] % 3"),
    ("class/moody.py", "'nonsense' if m['last'] and m['luck'] > 3 else 2"),
    ("staff.py", "2"),
];

/// A game in which each side makes a pick for each of its `seats`. If they are `real`, each of them
/// is a seat with its own points. Otherwise one seat makes all the picks, and gets their mean.
fn game_of(seats: &[Vec<usize>], real: bool) -> Scratch {
    let rules = format!(
        "import random
chance = random.Random(t.rng.random())
for side, seats in enumerate({seats:?}):
    for seat in seats:
        who, share = {}
        luck = chance.randint(1, 9)
        pick = t.ask_freely(who, 'pick', check=lambda it: None if it in (1, 2, 3) else 'no',
                            luck=luck, last=seat == seats[-1])
        t.points[who] += 12 * ((pick or 0) + luck % 3) // share",
        if real { "seat, 1" } else { "side, len(seats)" }
    );
    let size = if real { seats.concat().len() } else { seats.len() };
    with_game(&format!("seats={size}"), &rules, &BOTS)
}

/// All results of a run that do not depend on the clock or on the number of seats.
fn results(run: Run) -> Value {
    let mut document = run.exits(0).json();
    let fields = document.as_object_mut().unwrap();
    fields.retain(|key, _| !["timing", "cells", "mean_rounds"].contains(&&**key));
    document
}

#[test]
fn a_side_has_the_results_of_one_seat_in_the_same_game() {
    for (case, sizes) in [&[2, 2][..], &[1, 3], &[2, 1, 2], &[3]].into_iter().enumerate() {
        let mut seats =
            Seed::new("sides").rng(Purpose::Seating, case as u64).permutation(sizes.iter().sum());
        let sides: Vec<Vec<usize>> =
            sizes.iter().map(|&size| seats.drain(..size).collect()).collect();
        let [real, plain] = [true, false].map(|real| game_of(&sides, real));
        let option = format!("--sides {}", dealer_results::sides::describe(&sides));
        let usual = format!("--game game.py {CALM} --no-sandbox");
        let others = " --against staff.py".repeat(sides.len().saturating_sub(2));
        let table = ["class/moody.py", "class/lucky.py", "staff.py"][..sides.len()].join(" ");
        let same = |command: &str, option: &str| {
            let own = results(real.dealer(&format!("{command} {option} --format json")));
            assert_eq!(
                own,
                results(plain.dealer(&format!("{command} --format json"))),
                "{sides:?}: {command}"
            );
            own
        };
        for command in [
            format!("6 {table}"),
            format!("compare class/moody.py class/lucky.py{others} --max-games 6"),
            "tournament class --games-per-bot 6 --out league".to_owned(),
            "tournament class --gauntlet --bot staff.py --games-per-bot 3 --out gauntlet"
                .to_owned(),
        ] {
            assert!(same(&format!("{command} {usual}"), &option)["games"].as_u64() >= Some(6));
        }
        let league = same("report league", "");
        let moody = league["standings"].as_array().unwrap().iter().find(|it| it["name"] == "moody");
        assert_eq!(moody.unwrap()["games"], 6);
        assert_ne!(moody.unwrap()["faults"], json!({}));
        real.dealer(&format!("ladder add term --submissions class {usual} {option}")).exits(0);
        plain.dealer(&format!("ladder add term --submissions class {usual}")).exits(0);
        assert_eq!(same("ladder play term 12", "")["games"], 12);
    }
}

#[test]
fn each_seat_of_a_side_has_a_process_of_its_own() {
    let rules = "t.points = [len({t.ask_freely(seat, 'who', check=lambda it: None) for seat in range(t.seats)})] * t.seats";
    let scratch = with_game("seats=4", rules, &[("bot.py", "__import__('os').getpid()")]);
    let run = scratch.dealer(&format!(
        "5 bot.py --game game.py --sides 0,1,2,3 --no-sandbox {CALM} --format json"
    ));
    let row = run.exits(0).row("bot");
    assert_eq!((&row["games"], &row["points"], &row["wins"]), (&json!(5), &json!(4.0), &json!(0)));
}

#[test]
fn a_referees_own_sides_hold_wherever_bots_are_seated() {
    let scratch = with_game("seats=4, sides=[[0, 2], [1, 3]]", PICK, &BOTS[..2]);
    let usual = format!("--game game.py --no-sandbox {CALM}");
    let run = scratch.dealer(&format!("2 class/high.py class/low.py {usual}"));
    run.exits(0).prints("Game 2: high wins");
    let sweep = "tune 'class/{}.py' --values high,low --against builtin:random --seats 4 --games 8";
    scratch.dealer(&format!("{sweep} {usual}")).exits(0).prints("class/high.py");
    scratch.dealer(&format!("check class/high.py {usual}")).exits(0);
    scratch.dealer("check-referee game.py").exits(0);
    scratch.dealer(&format!("ladder add term builtin:random --submissions class {usual}")).exits(0);
    scratch.dealer("ladder play term 6").exits(0);
    let cup =
        scratch.dealer("ladder final term --gauntlet --games-per-bot 2 --out cup --format json");
    assert_eq!(cup.exits(0).json()["games"], 4);

    super::write_game(&scratch, "seats=4, sides=[[0, 1], [2, 3]]", PICK);
    scratch.dealer("ladder set term --game game.py").exits(2).says("other sides");
}

#[test]
fn a_single_side_fills_every_table_of_a_grid() {
    let scratch = with_game("seats=(2, 5)", PICK, &BOTS[..2]);
    let run = tournament(&scratch, "--sides 0 --seats 2 --seats 5 --games-per-bot 3").exits(0);
    assert_eq!((&run.row("high")["games"], &run.row("high")["rank"]), (&json!(6), &json!(1)));
    let games = scratch.read_lines("run/games.jsonl");
    assert!(games.iter().any(|game| game["seats"] == json!(["low", "low", "low", "low", "low"])));
    assert!(!scratch.dealer("report run").exits(0).stdout.contains("Win"));
}

#[test]
fn partners_share_a_win_in_a_built_in_game() {
    let scratch = Scratch::default();
    let command = format!("40 builtin:logic builtin:naive --sides 0,2/1,3 {CALM} --format json");
    let run = scratch.dealer(&format!("{command} --out run")).exits(0);
    let games = scratch.read_lines("run/games.jsonl");
    for name in ["logic", "naive"] {
        let first_seats = games.iter().filter(|game| game["seats"][0] == name);
        assert_eq!(first_seats.filter(|game| game["seats"][2] == name).count(), 20);
        let has_won = |game: &&Value| {
            game["winners"][0].as_u64().is_some_and(|it| game["seats"][it as usize] == name)
        };
        assert_eq!(run.row(name)["games"], 40);
        assert_eq!(run.row(name)["wins"], games.iter().filter(has_won).count());
    }
    for shard in 1..=2 {
        scratch.dealer(&format!("{command} --shard {shard}/2 --out part{shard}")).exits(0);
    }
    scratch.dealer("merge part1 part2 --out whole").exits(0);
    assert_eq!(results(scratch.dealer("resume whole --format json")), results(run));
    scratch.dealer("resume run --only 3").exits(0).says("ended as its record did");
}

#[test]
fn sides_that_do_not_fit_are_refused() {
    let scratch = Scratch::default();
    scratch.write("class/bot.py", "");
    let pair = "2 builtin:naive builtin:random --sides";
    for (command, message) in [
        (format!("{pair} 0,1/1,2"), "name seat 1 twice"),
        (format!("{pair} 1,3/2,4"), "leave out seat 0"),
        (format!("{pair} 0,1/2/3"), "needs 3 bots, not 2"),
        (format!("{pair} 0,1,2"), "needs 1 bot, not 2"),
        ("tournament class --bot builtin:naive --bot builtin:random --dry-run --sides 0,2/1,3 --seats 4 --seats 3".into(), "do not fit a table of 3"),
        ("compare builtin:naive builtin:random --sides 0,2/1,3 --seats 3".into(), "table of 4, not 3"),
    ] {
        scratch.dealer(&command).exits(2).says(message);
    }
}

#[test]
fn a_sides_forgiven_faults_are_counted_apart_from_forfeits() {
    let rules = "t.points = [t.ask(seat, 'pick', legal=[1, 2, 3], default=2) for seat in range(4)]";
    let scratch = with_game(
        "seats=4, sides=[[0, 2], [1, 3]]",
        rules,
        &[BOTS[1], ("class/bad.py", "'nonsense'")],
    );
    let league = tournament(&scratch, "--games-per-bot 4");
    scratch
        .dealer(&format!("ladder add term --submissions class --game game.py --no-sandbox {CALM}"))
        .exits(0);
    for run in [league, scratch.dealer("ladder play term 4 --format json")] {
        let row = run.exits(0).row("bad");
        assert_eq!(
            [&row["wins"], &row["faults"], &row["forgiven"]],
            [&json!(4), &json!({}), &json!({"illegal": 8})]
        );
    }
    scratch.dealer("report run").exits(0).prints("Forgiven").prints("8 illegal");
    assert!(scratch.read("run/standings.csv").contains(",8,8 illegal"));
    assert!(scratch.read("run/report.html").contains(r#""faults":{},"forgiven":{"illegal":8}"#));
    scratch.dealer("ladder show term bad").exits(0).prints("Forgiven");
}

#[test]
fn a_staff_bots_forfeit_is_no_win_in_a_league() {
    let bots = [BOTS[0], BOTS[1], ("staff.py", "'nonsense'")];
    let scratch = with_game("seats=2", PICK, &bots);
    let run = tournament(&scratch, "--bot staff.py --games-per-bot 8").exits(0).says("left out");
    assert_eq!((&run.row("low")["games"], &run.row("low")["wins"]), (&json!(4), &json!(0)));
    assert_eq!(scratch.read("run/staff-faults.csv").lines().count(), 1 + 8);
}

#[test]
fn a_ladder_counts_a_forfeit_alike_wherever_it_shows_points() {
    let rules = "t.points[0] = t.ask(0, 'pick', legal=[1, 2, 3], luck=t.rng.randint(1, 9)) or 3";
    let bots = [BOTS[1], ("class/moody.py", "'nonsense' if m['luck'] > 5 else 3")];
    let scratch = with_game("seats=1", rules, &bots);
    scratch
        .dealer(&format!("ladder add term --submissions class --game game.py --no-sandbox {CALM}"))
        .exits(0);
    let row = scratch.dealer("ladder play term 16 --format json").exits(0).row("moody");
    let forfeits = row["faults"]["illegal"].as_f64().unwrap();
    assert_eq!(row["points"], 3.0 - 2.0 * forfeits / 8.0);
    let shown = scratch.dealer("ladder show term moody --format json").exits(0).json();
    assert_eq!(shown["versions"][0]["points"], row["points"]);
    let last = shown["versions"][0]["history"].as_array().unwrap().last().unwrap();
    assert_eq!(last["rating"], row["points"]);
}
