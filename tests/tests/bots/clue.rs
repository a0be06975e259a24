//! What only standard Clue has: wrong accusations as facts and as mistakes, and the rule `strict`.

use dealer_tests::{Scratch, in_checkout};
use serde_json::{Value, json};

const CALM: &str = "--seed s --timeout 1m --startup-timeout 1m";

/// A bot that accuses with its third suggestion, whether or not that was refuted.
fn hasty() -> String {
    std::fs::read_to_string(in_checkout("tests/fixtures/1-clue/run/bots/hasty/hasty.py")).unwrap()
}

#[test]
fn solve_takes_a_wrong_accusation_as_a_fact_and_advises_on_the_move_that_is_asked_for() {
    let start = json!({
        "type": "game_start", "game": "clue", "seat": 0, "players": 2,
        "deck": {"person": ["Al", "Bo"], "weapon": ["Axe", "Rope"], "location": ["Den", "Hall", "Yard"]},
        "hand": ["Hall", "Yard"], "hand_sizes": [2, 2],
    });
    let named = |person, weapon| json!({"person": person, "weapon": weapon, "location": "Den"});
    let wrong = |person, weapon| json!({"type": "accused", "accuser": 1, "accusation": named(person, weapon), "correct": false});
    let solve = |messages: &[Value]| {
        let lines: String =
            [&start].into_iter().chain(messages).map(|it| format!("{it}\n")).collect();
        Scratch::default().write("seat", lines).dealer("solve seat --format json")
    };
    let may_accuse = json!({"type": "may_accuse"});

    let solved = solve(&[wrong("Al", "Axe"), may_accuse.clone()]).exits(0).json();
    assert!((solved["cards"]["Al"]["solution"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-12);
    assert_eq!(solved["best_move"], json!({"accusation": null}));

    let shown = json!({
        "type": "suggested", "suggester": 0, "suggestion": named("Bo", "Axe"), "refuter": 1, "card": "Bo",
    });
    let solved = solve(&[wrong("Al", "Axe"), shown.clone()]).exits(0).json();
    assert_eq!(solved["best_move"], named("Al", "Rope"));
    let solved = solve(&[wrong("Al", "Axe"), shown.clone(), may_accuse]).exits(0).json();
    assert_eq!(solved["best_move"], json!({"accusation": named("Al", "Rope")}));

    solve(&[wrong("Al", "Axe"), shown, wrong("Al", "Rope")])
        .exits(2)
        .says("line 4: the facts contradict");
    solve(&[wrong("Al", "Roep")]).exits(2).says("line 2: there is no weapon `Roep`");
}

#[test]
fn a_tournament_file_can_set_strict_and_only_then_is_a_careless_accusation_a_fault() {
    let scratch = Scratch::default();
    let file = "game = 'clue'\nbots = ['hasty.py', 'builtin:random']\nseats = 2\ngames_per_bot = 8\n\
                sandbox = false\nbench = false\nrules.strict = [false, true]\n";
    scratch.write("hasty.py", hasty()).write("cup.toml", file);
    scratch.dealer(&format!("tournament cup.toml {CALM} --out run")).exits(0);
    assert!(scratch.read("run/cells.csv").contains("strict true"));
    let games = scratch.read_lines("run/games.jsonl");
    let faults = |cell: u64| -> Vec<&Value> {
        let games = games.iter().filter(|game| game["cell"].as_u64().unwrap_or(0) == cell);
        games.filter_map(|game| game["faults"].get(0)).map(|fault| &fault["cause"]).collect()
    };
    assert!(faults(0).is_empty() && faults(1).len() >= 6, "{:?}", faults(1));
    let causes = ["accusation with a seen card", "missed accusation"];
    assert!(faults(1).iter().all(|cause| causes.contains(&cause.as_str().unwrap())));
}

#[test]
fn the_coach_blames_a_hopeless_accusation_and_a_pass_with_a_proof() {
    let scratch = Scratch::default();
    let bots = "./hasty.py builtin:naive builtin:logic";
    scratch.write("hasty.py", hasty());
    scratch.dealer(&format!("30 {bots} --game clue {CALM} -q --out run")).exits(0);
    let keys = |name: &str| -> Vec<Value> {
        let review = scratch.dealer(&format!("review run {name} --format json")).exits(0).json();
        let findings = review["findings"].as_array().unwrap().iter();
        findings.filter(|it| it["logic"] == true).map(|it| it["key"].clone()).collect()
    };
    assert_eq!(keys("hasty")[0], "impossible_guess");
    assert!(keys("naive").contains(&json!("missed_proof")));
    assert!(keys("logic").is_empty());
}
