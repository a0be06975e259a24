//! `dealer tournament`.

mod host;
mod isolation;
mod later;
mod resources;
pub mod small_bot;

use std::collections::BTreeSet;

use dealer_tests::{Scratch, in_checkout, misfit};
use serde_json::{Value, json};

const SLEUTH: &str = include_str!("../../../../example-players/python/sleuth.py");
const SEED: &str = "5f0c1b7e9a3d42c8b6e1f07a9d3c5b21";

fn options() -> String {
    let sandbox = if cfg!(target_os = "linux") { "" } else { "--no-sandbox" };
    format!("--seed {SEED} --timeout 30s --startup-timeout 50s --format json {sandbox}")
}

fn class(names: &[&str]) -> Scratch {
    let scratch = Scratch::default();
    for name in names {
        scratch.write(
            &format!("handed-in/{name}.py"),
            format!("{SLEUTH}print('private to {name}', file=sys.stderr)\n"),
        );
    }
    scratch
}

#[test]
fn one_command_grades_a_class() {
    let scratch = class(&["Zoë Ng", "=1+1", "ada"]);
    scratch.write("handed-in/broken.py", "import wits\n");
    scratch.write(
        "handed-in/cheat.py",
        SLEUTH.replace("random.choice([c for c in cards if c not in seen])", "'Rope'"),
    );
    let run = scratch.dealer(&format!(
        "tournament handed-in --out results --games-per-bot 30 --bot staff=builtin:logic {}",
        options()
    ));
    let run = run.exits(0).says("broken is excluded").says("`Rope` is not a card");
    let document = run.json();
    let rows = document["standings"].as_array().unwrap();
    assert_eq!(
        (&document["games"], &rows[0]["name"], &rows[4]["name"]),
        (&json!(50), &json!("staff"), &json!("cheat"))
    );
    for row in rows {
        let [low, rating, high] =
            ["rating_low", "rating", "rating_high"].map(|key| row[key].as_f64().unwrap());
        assert!(row["games"] == 30 && low < rating && rating < high, "{row}");
    }
    assert_eq!(document["excluded"][0]["name"], "broken");
    assert_eq!(scratch.dealer("report results --format json").json(), document);

    let sheet = scratch.read("results/standings.csv");
    assert!(sheet.starts_with("\u{feff}rank,name,games,wins,score,"), "{sheet}");
    let rows: Vec<_> =
        csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap).collect();
    let names: BTreeSet<&str> = rows.iter().map(|row| &row[1]).collect();
    assert_eq!(names, BTreeSet::from(["Zoë Ng", "'=1+1", "ada", "broken", "cheat", "staff"]));

    let feedback = |name: &str| scratch.read(&format!("results/feedback/{name}.txt"));
    assert!(feedback("ada").contains("private to ada") && feedback("ada").contains("Games:    30"));
    assert!(
        feedback("cheat").contains("`Rope` is not a card")
            && feedback("broken").contains("No module named 'wits'")
    );
    assert!(feedback("broken").contains("File \"broken/broken.py\""), "{}", feedback("broken"));
    for name in ["ada", "cheat", "broken"] {
        assert!(
            !feedback(name).contains(SEED) && !feedback(name).contains("Zoë"),
            "{}",
            feedback(name)
        );
    }
}

#[test]
fn a_dry_run_plans_and_writes_nothing() {
    let scratch = class(&["ada", "bo", "cy", "dee"]);
    let run = scratch.dealer("tournament handed-in --dry-run --out results").exits(0);
    run.prints("ada").prints("400 games").prints("300 games each").prints("±5.3");
    assert!(!scratch.path("results").exists());
    assert_eq!(
        scratch.dealer("tournament handed-in --dry-run --budget 103 --format json").json()["games"],
        100
    );
    scratch.dealer("tournament handed-in --dry-run --seats 5").exits(2).says("needs 5 entrants");
    scratch.dealer("tournament handed-in --dry-run --seed 42").exits(0).says("seed is short");
    scratch.dealer("tournament handed-in").exits(2).says("--out");
}

#[test]
fn all_94_cells_of_the_cluedo_grid_finish() {
    let scratch = Scratch::default();
    let grid = std::fs::read_to_string(in_checkout("docs/examples/cluedo-grid.toml")).unwrap();
    // The stronger bots would take minutes in a debug build.
    scratch.write("grid.toml", grid.replace("expert", "naive").replace("logic", "naive"));
    let document = scratch
        .dealer(&format!("tournament grid.toml --games-per-bot 1 --out run {}", options()))
        .exits(0)
        .json();
    assert_eq!(
        (document["cells"].as_array().unwrap().len(), &document["games"]),
        (94, &json!(94 * 9))
    );
    assert!(document["standings"].as_array().unwrap().iter().all(|row| row["faults"] == json!({})));
    assert_eq!(scratch.read("run/cells.csv").lines().count(), 1 + 94 * 9);
}

#[test]
fn a_files_paths_are_relative_to_it_and_options_win() {
    let scratch = Scratch::default();
    scratch.write("course/in/ada.py", SLEUTH).write("course/staff.py", SLEUTH);
    scratch.write("course/deck.toml", "person=['A','B']\nweapon=['C','D']\nlocation=['E','F']");
    let file = "submissions = 'in'\nbots = ['ta=staff.py', 'builtin:naive']\nseats = [2, 3]\ngames_per_bot = 600\n\
                timeout = 0.5\n[rules]\ndeck = 'deck.toml'\n";
    scratch.write("course/cup.toml", file);
    let run = scratch
        .dealer(&format!("tournament course/cup.toml --games-per-bot 6 --out run {}", options()))
        .exits(0);
    assert_eq!((&run.row("ta")["games"], &run.row("ada")["faults"]), (&json!(12), &json!({})));
    let plan: Value = serde_json::from_str(&scratch.read("run/run.json")).unwrap();
    assert_eq!(
        (&plan["limits"]["timeout_ms"], &plan["cells"][1]["rules"]["deck"]["weapon"]),
        (&json!(30_000), &json!(["C", "D"]))
    );
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    for (line, complaint) in [
        ("games_per_bott = 3", "unknown key `games_per_bott`; did you mean `games_per_bot`?"),
        ("timeout = 'soon'", "\"soon\" will not do here"),
        ("seats = [3, 0]", "0 will not do here"),
        ("seats = []", "this list is empty"),
        ("rules.hiden = 2", "cluedo has no rule `hiden`; did you mean `hidden`?"),
        ("rules.seats = 2", "`seats` is not a rule"),
        ("seed = “x”", ""),
    ] {
        let scratch = Scratch::default();
        scratch.write("cup.toml", format!("game = 'cluedo'\nbots = 'builtin:naive'\n{line}\n"));
        scratch
            .dealer("tournament cup.toml --dry-run")
            .exits(2)
            .says(&format!("cup.toml, line 3: {complaint}"));
    }
}

#[test]
fn no_staff_process_sees_a_deal_twice() {
    let scratch = class(&["ada", "bo", "cy"]);
    let staff = format!("--gauntlet --bot {} --game deduction", misfit("records"));
    scratch
        .dealer(&format!(
            "tournament handed-in {staff} --games-per-bot 50 --out run {} --no-sandbox",
            options()
        ))
        .exits(0);
    let starts = scratch.read("starts");
    for pid in starts.lines() {
        let messages = scratch.read_lines(&format!("received-{pid}.jsonl"));
        let seeds: Vec<u64> =
            messages.iter().filter_map(|message| message["seed"].as_u64()).collect();
        assert_eq!(seeds.iter().collect::<BTreeSet<_>>().len(), seeds.len());
    }
    assert!((3..=8).contains(&starts.lines().count()), "{starts}");
}

#[test]
fn one_stray_one_shot_player_does_not_change_the_game() {
    let scratch = class(&["ada", "bo"]);
    scratch.write("handed-in/stray.sh", "cat >/dev/null; echo '[\"pto\",\"nnn\",\"jco\"]'");
    let document = scratch
        .dealer(&format!("tournament handed-in --games-per-bot 2 --out run {}", options()))
        .exits(0)
        .json();
    assert_eq!(
        (&document["game"], &document["excluded"][0]["name"]),
        (&json!("deduction"), &json!("stray"))
    );
}

#[test]
fn files_that_are_not_a_runs_are_never_overwritten() {
    let scratch = Scratch::default();
    scratch.write("bots/ada/bot.py", SLEUTH).write("bots/bo/bot.py", SLEUTH);
    scratch
        .dealer(&format!("tournament bots --out . {}", options()))
        .exits(2)
        .says("would overwrite ./bots");
    assert_eq!(scratch.read("bots/ada/bot.py"), SLEUTH);
    assert!(!scratch.path("games.jsonl").exists());
}
