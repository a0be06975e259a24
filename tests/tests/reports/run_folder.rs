//! Reading a run folder: replays, and damage.

use dealer_tests::{Scratch, misfit};
use serde_json::{Value, json};

#[test]
fn a_replay_gives_exactly_the_lines_that_a_seat_was_sent() {
    for game in ["deduction", "cluedo", "three-of-a-crime", "clue"] {
        for quirk in ["records", "full_state"] {
            let scratch = Scratch::default();
            let bots = format!("{} bad={} builtin:naive", misfit(quirk), misfit("wrong_type 2"));
            let options = format!(
                "--game {game} --max-rounds 12 --fixed-seats --jobs 1 --timeout 30s --out run"
            );
            scratch.dealer(&format!("3 {bots} {options}")).exits(0);
            let replay = |number| {
                scratch
                    .dealer(&format!("replay run {number} --seat 0 --format json"))
                    .exits(0)
                    .stdout
            };
            let starts = scratch.read("starts");
            let file = starts
                .lines()
                .map(|pid| format!("received-{pid}.jsonl"))
                .find(|name| scratch.path(name).exists());
            assert_eq!(
                scratch.read(&file.unwrap()).split_once('\n').unwrap().1,
                (1..=3).map(replay).collect::<String>()
            );
        }
    }
}

#[test]
fn through_one_seats_eyes_other_cards_stay_hidden() {
    let scratch = Scratch::default();
    scratch.dealer("1 builtin:naive builtin:naive builtin:naive --seed eyes --out run").exits(0);
    let above = scratch.dealer("replay run 1").exits(0).prints("Solution: ").stdout;
    let seat = scratch.dealer("replay run 1 --seat 0").exits(0).prints("shows a card").stdout;
    assert_eq!([&above, &seat].map(|text| text.matches("holding").count()), [3, 1]);
    scratch.dealer("replay run 2").exits(2).says("games 1 to 1");
    scratch.dealer("replay run 1 --seat 3").exits(2).says("no seat 3");
    scratch.dealer("replay run 1 --seat logic").exits(2).says("(naive#2)");
    let place = scratch.read_lines("run/games.jsonl")[0]["seats"]
        .as_array()
        .unwrap()
        .iter()
        .position(|name| name == "naive#2");
    let [named, numbered] = ["'naive#2'".to_owned(), place.unwrap().to_string()]
        .map(|seat| scratch.dealer(&format!("replay run 1 --seat {seat}")).exits(0).stdout);
    assert_eq!(named, numbered);
    scratch.dealer("replay nowhere 1").exits(2).says("not a run folder");
}

#[test]
fn the_last_line_of_a_game_counts_and_damaged_lines_are_played_again() {
    let scratch = Scratch::default();
    let whole = scratch
        .dealer("6 builtin:naive builtin:random --seed j --jobs 1 --out run --format json")
        .json();
    let games = scratch.read_lines("run/games.jsonl");
    let changed = |game: usize, key: &str, value: Value| {
        let mut game = games[game].clone();
        game[key] = value;
        game.to_string()
    };
    let mut lines =
        vec![changed(0, "winners", json!([])), games[0].to_string(), "\0\0\0".to_owned()];
    lines.extend([
        changed(1, "ranks", json!([1])),
        changed(2, "seats", json!(["naive", "who"])),
        changed(3, "cell", json!(9)),
    ]);
    lines.extend([
        changed(4, "winners", json!([7])),
        changed(5, "number", json!(99)),
        String::new(),
    ]);
    scratch.write("run/games.jsonl", lines.join("\n"));
    assert_eq!(
        scratch.dealer("report run --format json").exits(0).says("6 damaged lines").json()["games"],
        1
    );
    assert_eq!(
        scratch.dealer("resume run --format json").exits(0).json()["standings"],
        whole["standings"]
    );

    scratch.write(
        "run/games.jsonl",
        changed(0, "play", json!({"deal": "0 1", "moves": "x9;"})) + "\n",
    );
    scratch.dealer("replay run 1").exits(2).says("damaged");
    scratch.write("run/run.json", r#"{"format": 2}"#).dealer("report run").exits(2).says("upgrade");
}

#[test]
fn each_command_warns_once_of_a_damaged_line() {
    let scratch = Scratch::default();
    let tournament = "tournament cup.toml --no-sandbox --games-per-bot 6 --out cup";
    scratch.write("cup.toml", "bots = ['builtin:naive', 'builtin:random']");
    scratch.dealer(tournament).exits(0);
    scratch.dealer("compare builtin:naive builtin:random --out pair").exits(0);
    for dir in ["cup", "pair"] {
        let path = format!("{dir}/games.jsonl");
        scratch.write(&path, format!("damaged\n{}", scratch.read(&path)));
        for command in
            [format!("resume {dir}"), format!("report {dir}"), format!("review {dir} naive")]
        {
            let run = scratch.dealer(&command);
            assert_eq!(run.status, Some(0), "{command}: {}", run.stderr);
            assert_eq!(run.stderr.matches("left out 1 damaged line").count(), 1, "{command}");
        }
    }
}

#[test]
fn a_line_that_contradicts_the_plan_or_its_moves_is_named_and_left_out() {
    for game in ["deduction", "cluedo", "three-of-a-crime", "clue"] {
        let scratch = Scratch::default();
        let run = format!("12 builtin:logic builtin:random --game {game} --seed j -j1 --out run");
        let whole = scratch.dealer(&format!("{run} --format json")).exits(0).json();
        let mut games = scratch.read_lines("run/games.jsonl");
        let reversed = |list: &Value| json!([list[1], list[0]]);
        let moves = games[7]["play"]["moves"].as_str().unwrap().repeat(2);
        let edits = [
            ("ranks", reversed(&games[0]["ranks"]), "`ranks` contradicts its moves"),
            ("seats", reversed(&games[1]["seats"]), "`seats` contradicts run.json"),
            ("winners", json!([0, 1]), "`winners` contradicts its moves"),
            ("rounds", json!(999), "`rounds` contradicts its moves"),
            ("faults", json!([{"seat": 0, "round": 1, "kind": "crash"}]), "`faults` contradicts"),
            ("deal", json!(0), "`deal` contradicts run.json"),
            ("edition", json!(1), "`edition` contradicts run.json"),
            ("play", json!({"deal": games[7]["play"]["deal"], "moves": moves}), "its moves do not"),
            ("play", games[9]["play"].clone(), "`play.deal` contradicts run.json"),
        ];
        for (game, (key, value, _)) in games.iter_mut().zip(&edits) {
            game[key] = value.clone();
        }
        scratch
            .write("run/games.jsonl", games.iter().map(|it| format!("{it}\n")).collect::<String>());
        let mut report = scratch.dealer("report run --format json").exits(0);
        assert_eq!(report.json()["games"], 3, "{}", report.stderr);
        for (number, (.., why)) in (1..).zip(edits) {
            report = report.says(&format!("line {number}, game {number}: {why}"));
        }
        let resumed = scratch.dealer("resume run --format json").exits(0).json();
        assert_eq!(resumed["standings"], whole["standings"]);
        assert!(!scratch.dealer("report run").stderr.contains("damaged"));
    }
}
