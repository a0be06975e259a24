//! `dealer solve`, on positions small enough to work out by hand and on recorded games.

use std::fs::File;

use dealer_games::seed::SeededRng;
use dealer_report::position::read as read_position;
use dealer_tests::{Run, Scratch};
use serde_json::{Value, json};

const START: &str = r#"{"type":"game_start","game":"deduction","seat":0,"players":3,"deck":{"person":["Al","Bo","Cy"],"weapon":["Axe","Rope","Vase"],"location":["Den","Hall","Yard"]},"hand":["Al","Axe"],"hand_sizes":[2,2,2]}"#;

const CRIME: &str = r#"{
  "base_suspects": ["a", "b", "c", "d"],
  "match_length": 2,
  "cards": [
    {"suspects": ["a", "b"], "match_count": 1}
  ],
  "previous_guesses": [
    ["c", "a"]
  ]
}"#;

fn own(cards: [&str; 3], rest: &str) -> String {
    let [person, weapon, location] = cards;
    let accusation = json!({"person": person, "weapon": weapon, "location": location});
    format!(r#"{{"type":"refuted","accusation":{accusation},{rest}}}"#)
}

fn solve(contents: impl AsRef<[u8]>, options: &str) -> Run {
    Scratch::default().write("seat.jsonl", contents).dealer(&format!("solve seat.jsonl {options}"))
}

fn cards(contents: impl AsRef<[u8]>) -> Value {
    solve(contents, "--format json").exits(0).json()["cards"].take()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-12, "{value} is not {expected}");
}

/// What seat 0 was sent in the first game of some bots.
fn recorded(game: &str) -> (String, Value) {
    let scratch = Scratch::default();
    scratch.dealer(&format!(
        "1 builtin:naive builtin:logic builtin:random --game {game} --seed s --out run"
    ));
    let messages = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
    (messages, scratch.dealer("replay run 1 --format json").json())
}

#[test]
fn the_notebook_is_a_table_or_a_document() {
    let text = format!("{START}\n{}\n", own(["Bo", "Axe", "Den"], r#""refuter":2,"card":"Bo""#));
    let cards = cards(&text);
    assert_eq!(cards["Bo"], json!({"solution": 0.0, "seats": [0.0, 0.0, 1.0]}));
    assert_eq!(cards["Cy"]["solution"], 1.0);
    // Den is hidden in 2 × 3 deals, and with seat 2 in 2 × 2.
    assert_near(&cards["Den"]["solution"], 0.6);
    assert_eq!(cards["Den"]["seats"][1], 0.0);

    let run = solve(&text, "").exits(0).prints("Seat 0 (you)").prints("Best next move: accuse ");
    let row = run.stdout.lines().find(|line| line.starts_with("Den")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["Den", "60%", "-", "-", "40%"]);
    run.prints("Likeliest solution: Cy, ").prints(", Den (30%)");
}

#[test]
fn nothing_follows_from_a_verdict_that_is_left_out() {
    let den_with_seat_1 = |verdict: &str| {
        let round = own(["Bo", "Rope", "Den"], &format!(r#""refuter":null{verdict}"#));
        let round = round.replace(r#""refuted""#, r#""other_accusation","accuser":1"#);
        cards(format!("{START}\n{round}"))["Den"]["seats"][1].as_f64().unwrap()
    };
    let (unknown, wrong) = (den_with_seat_1(""), den_with_seat_1(r#","correct":false"#));
    assert!(0.0 < unknown && unknown < wrong, "{unknown} {wrong}");
    assert_eq!(den_with_seat_1(r#","correct":true"#), 0.0);
}

#[test]
fn a_contradiction_names_its_first_line() {
    let shown = |seat| own(["Bo", "Axe", "Den"], &format!(r#""refuter":{seat},"card":"Bo""#));
    let request = r#"{"type":"make_accusation","id":2}"#;
    let text = [START, request, &shown(2), "", &shown(2), &shown(1), &shown(2), &shown(1)];
    let run = solve(text.join("\n"), "--format json").exits(2);
    assert_eq!(run.says("seat.jsonl, line 6: the facts contradict").stdout, "");

    let second_card = r#"1},
    {"suspects": ["c", "d"], "match_count": 2}"#;
    solve(CRIME.replace("1}", second_card), "").exits(2).says("line 6: the facts contradict");
}

#[test]
fn a_one_shot_document_is_solved() {
    let document = solve(CRIME, "--format json").exits(0).json();
    assert_eq!(document["exact"], true);
    assert_eq!(document["cards"]["a"].get("seats"), None);
    // That leaves a+d, b+c and b+d.
    assert_near(&document["cards"]["a"]["solution"], 1.0 / 3.0);
    assert_near(&document["cards"]["d"]["solution"], 2.0 / 3.0);
    assert_near(&document["likeliest"]["probability"], 1.0 / 3.0);
}

#[test]
fn recorded_games_never_rule_out_the_truth_and_their_end_is_ignored() {
    for game in ["deduction", "cluedo", "three-of-a-crime", "clue"] {
        let (messages, replay) = recorded(game);
        let scratch = Scratch::default();
        let input = File::open(scratch.write("in", &messages).path("in")).unwrap();
        let run =
            Run::from(scratch.command("solve - --format json").stdin(input).output().unwrap());
        let solved = run.exits(0).json()["cards"].take();
        for card in replay["solution"].as_array().unwrap() {
            assert!(solved[card.as_str().unwrap()]["solution"].as_f64().unwrap() > 0.0, "{game}");
        }
        let (start, end) = (messages.lines().next().unwrap(), messages.lines().last().unwrap());
        assert!(end.contains("game_end"));
        assert_eq!(cards(format!("{start}\n{end}")), cards(start));
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let round = own(["Bo", "Axe", "Den"], r#""refuter":2,"card":"Bo""#);
    let plain = format!("{START}\n{round}\n");
    let [start, notice] = [START, &round].map(|line| line.parse::<Value>().unwrap());
    let mut state = start.clone();
    state["history"] = json!([notice]);
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        format!("\u{feff}{START}\r\n\r\n{round}").into_bytes(),
        format!("# my game\n```\n{START},\n// Bo!\n{round}\n```").into_bytes(),
        format!("{:#}", json!([start, notice])).into_bytes(),
        format!("{start:#}\n{notice:#}").into_bytes(),
        json!({"type": "make_accusation", "id": 3, "state": state}).to_string().into_bytes(),
        utf16,
    ] {
        assert_eq!(cards(&variant), cards(&plain), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    let then = |line: &str| format!("{START}\n{line}\n");
    let named = |cards, rest| then(&own(cards, rest));
    let round = own(["Bo", "Axe", "Den"], r#""refuter":1"#);
    for (text, complaint) in [
        (String::new(), "line 1: it is empty"),
        (round.clone(), "line 1: the first message must be `game_start`"),
        (then(START), "line 2: a second game starts here"),
        (START.replace("deduction", "deductoin"), "did you mean `deduction`?"),
        (START.replace("[2,2,2]", "[2,2,3]"), "do not add up"),
        (START.replace(":3,", ":3000000000,"), "this deck takes 1 to 6 players"),
        (named(["Bo", "Roep", "Den"], r#""refuter":1"#), "line 2: there is no weapon `Roep`; did"),
        (named(["Bo", "Axe", "Den"], r#""refuter":3"#), "line 2: there is no seat 3"),
        (named(["Bo", "Axe", "Den"], r#""refuter":-1"#), "line 2: `refuter`: invalid value"),
        (
            then(&format!("{}\n{round}", &round[..round.len() - 1])),
            "line 2: this is not JSON: it is cut",
        ),
        (then("{'type': 'refuted'}"), "line 2: this is not JSON: use double quotes"),
        (then("[1]"), "line 2: a message is a JSON object"),
        (CRIME.replace(r#"["c", "a"]"#, r#"["c", "e"]"#), "line 8: there is no suspect `e`"),
        (then(&format!("{round}\n").repeat(20_000)), "line 20001: there are over 20000 messages"),
        (" ".repeat(17 << 20), "larger than 16"),
    ] {
        solve(text, "").exits(2).says(complaint);
    }
    Scratch::default().dealer("solve missing").exits(2).says("cannot read missing");
}

#[test]
fn what_may_be_a_slip_is_warned_of() {
    let round = own(["Bo", "Axe", "Den"], r#""refutor":1"#);
    let text = format!("{START}\n{round}\n{}", round.replace("refuted", "refutd"));
    let run = solve(text, "").exits(0).says("line 2: there is no `refuter`");
    run.says("line 3: skipped a message of the unknown type `refutd`");
}

#[test]
fn no_damage_to_a_file_panics_the_reader() {
    const SPLINTERS: [&str; 10] = ["0", "1", "2", "9", "4294967295", "null", "", "é", "\n", "[]"];
    let mut texts =
        ["deduction", "cluedo", "three-of-a-crime", "clue"].map(|game| recorded(game).0).to_vec();
    texts.push(CRIME.to_owned());
    let (mut rng, mut accepted) = (SeededRng::new([1; 32], 0), 0);
    for text in texts.iter().cycle().take(800) {
        let mut text = text.lines().take(12).collect::<Vec<_>>().join("\n");
        let digits: Vec<usize> = text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
        let anywhere = rng.below(text.len());
        let place = if rng.below(4) > 0 { digits[rng.below(digits.len())] } else { anywhere };
        text.replace_range(place..=place, SPLINTERS[rng.below(SPLINTERS.len())]);
        match read_position(&text) {
            Ok(position) => {
                assert!(
                    position.tracker.advise(&dealer_engine::players::EXPERT).is_some(),
                    "{text}"
                );
                assert!(position.tracker.sheet().solution.iter().all(|p| (0.0..=1.0).contains(p)));
                accepted += 1;
            }
            Err(remark) => assert!((1..=text.lines().count()).contains(&remark.line), "{remark}"),
        }
    }
    assert!((80..720).contains(&accepted), "{accepted}");
}
