//! `dealer tournament`, and what can be done with its folder afterwards.

use std::collections::{BTreeMap, BTreeSet};

use dealer_tests::{Scratch, in_checkout, misfit};
use serde_json::{Value, json};

const SLEUTH: &str = include_str!("../../example-players/python/sleuth.py");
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

/// The last line for each game.
fn games(scratch: &Scratch, dir: &str) -> BTreeMap<u64, Value> {
    let lines = scratch.read_lines(&format!("{dir}/games.jsonl"));
    lines.into_iter().map(|game| (game["number"].as_u64().unwrap(), game)).collect()
}

fn sits(game: &Value, name: &str) -> bool {
    game["seats"].as_array().unwrap().contains(&json!(name))
}

fn keep_first_lines(scratch: &Scratch, dir: &str, lines: usize) {
    let path = format!("{dir}/games.jsonl");
    scratch.write(&path, scratch.read(&path).split_inclusive('\n').take(lines).collect::<String>());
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
fn resume_finishes_from_the_copies_even_in_a_moved_folder() {
    let scratch = class(&["ada", "bo", "cy"]);
    let unbroken = scratch
        .dealer(&format!("tournament handed-in --out first --games-per-bot 21 {}", options()))
        .json();
    keep_first_lines(&scratch, "first", 5);
    std::fs::rename(scratch.path("first"), scratch.path("moved")).unwrap();
    std::fs::remove_dir_all(scratch.path("handed-in")).unwrap();
    assert_eq!(
        scratch.dealer("report moved --format json").says("5 of 21 games").json()["games"],
        5
    );
    assert_eq!(
        scratch.dealer("resume moved --format json").exits(0).json()["standings"],
        unbroken["standings"]
    );
    scratch.dealer("resume moved --only 7").exits(0).prints("Game 7: ");
    assert_eq!(scratch.read_lines("moved/games.jsonl").len(), 21);
}

#[test]
fn a_changed_submission_is_reported_and_on_request_replays_only_its_games_on_fresh_deals() {
    let scratch = class(&["ada", "bo", "cy", "dee"]);
    scratch
        .dealer(&format!("tournament handed-in --out run --games-per-bot 12 {}", options()))
        .exits(0);
    let before = games(&scratch, "run");
    scratch.write("handed-in/bo.py", "mended badly(");
    scratch.dealer("resume run").exits(0).says("bo has changed");
    scratch.dealer("resume run --replay-changed").exits(0).says("bo keeps its earlier version");
    assert_eq!(games(&scratch, "run"), before);
    assert!(scratch.read("run/feedback/bo.txt").contains("mended badly("));
    scratch.write("handed-in/ada.py", "broken too(");

    scratch.write("handed-in/bo.py", format!("{SLEUTH}# mended\n"));
    let run = scratch.dealer("resume run --replay-changed --format json").exits(0);
    assert_eq!((&run.json()["games"], &run.row("bo")["games"]), (&json!(16), &json!(12)));
    for (old, new) in before.values().zip(games(&scratch, "run").values()) {
        assert_eq!(
            (old == new, old["play"]["deal"] == new["play"]["deal"]),
            (!sits(old, "bo"), !sits(old, "bo"))
        );
    }
    assert!(!scratch.dealer("resume run").exits(0).stderr.contains("bo has changed"));
    assert!(!scratch.read("run/feedback/bo.txt").contains("mended badly("));
    assert!(scratch.read("run/logs/bo@0.log").contains("private to bo"));
    assert!(!scratch.read("run/feedback/bo.txt").contains("private to bo"));
}

#[test]
fn a_late_namesake_is_one_more_entrant_and_a_new_form_is_a_new_version() {
    let scratch = Scratch::default();
    let hand_in =
        |name: &str| scratch.write(&format!("handed-in/{name}"), format!("{SLEUTH}# {name}\n"));
    let withdraw =
        |name: &str| std::fs::remove_file(scratch.path(&format!("handed-in/{name}"))).unwrap();
    for name in ["lee_12_45678_bot.py", "kim_7_45679_bot.py", "ada.py", "bo.py", "lee_12/bot.py"] {
        hand_in(name);
    }
    scratch.write("handed-in/cy.py", "broken(");
    let gauntlet = "--gauntlet --bot builtin:naive --games-per-bot 2 --out run";
    scratch.dealer(&format!("tournament handed-in {gauntlet} {}", options())).exits(0);

    for name in
        ["lee_13_45680_bot.py", "kim_8_45681_bot.py", "Ada/bot.py", "bo.py.txt", "cy/bot.py"]
    {
        hand_in(name);
    }
    ["kim_7_45679_bot.py", "bo.py"].into_iter().for_each(withdraw);
    scratch.dealer("resume run --add-late --replay-changed").exits(0).says("bo has changed");
    let csv = scratch.read("run/standings.csv");
    let mut names: Vec<_> = csv.lines().skip(1).filter_map(|row| row.split(',').nth(1)).collect();
    names.sort_unstable();
    assert_eq!(
        names,
        ["Ada#2", "ada", "bo", "cy", "cy#2", "kim", "kim_8", "lee", "lee_12", "lee_13", "naive"]
    );
    let warnings = scratch.dealer("resume run").exits(0).says("still ranked: kim\n").stderr;
    assert!(!warnings.contains("changed"), "{warnings}");
}

#[test]
fn submissions_that_have_moved_or_gone_are_noticed() {
    let scratch = class(&["ada", "bo"]);
    let gauntlet = "--gauntlet --bot builtin:naive --games-per-bot 2 --out run";
    scratch.dealer(&format!("tournament handed-in {gauntlet} {}", options())).exits(0);
    std::fs::rename(scratch.path("handed-in"), scratch.path("day-2")).unwrap();
    std::fs::rename(scratch.path("day-2/bo.py"), scratch.path("day-2/cy.py")).unwrap();
    scratch.dealer("resume run").exits(0);
    scratch.dealer("resume run --add-late").exits(2).says("--submissions");
    scratch.dealer("resume run --submissions nowhere").exits(2).says("nowhere");
    scratch.dealer("resume run --submissions day-2").exits(0).says("but still ranked: bo");
    let run = scratch.dealer("resume run --add-late --format json").exits(0);
    assert_eq!([&run.row("bo")["games"], &run.row("cy")["games"]], [2, 2]);
}

#[test]
fn a_bot_that_has_yet_to_play_is_last() {
    let scratch = class(&["ada", "bo"]);
    let gauntlet = "--gauntlet --bot builtin:expert --games-per-bot 8 --out run";
    scratch.dealer(&format!("tournament handed-in {gauntlet} {}", options())).exits(0);
    let journal = scratch.read("run/games.jsonl");
    let others: String =
        journal.split_inclusive('\n').filter(|game| !game.contains("\"ada\"")).collect();
    let run = scratch.write("run/games.jsonl", others).dealer("report run --format json").exits(0);
    let [ada, bo] = ["ada", "bo"].map(|name| run.row(name));
    assert!(ada["rating"].as_f64() > bo["rating"].as_f64());
    assert!(ada["rank"] == 3 && ada["tier"].as_u64() > bo["tier"].as_u64(), "{ada}");
    assert!(scratch.read("run/feedback/bo.txt").contains("provisional: 8 of 16 games"));
}

#[test]
fn a_changed_bot_without_a_copy_needs_a_decision() {
    let scratch = Scratch::default();
    scratch
        .write("bot.py", SLEUTH)
        .dealer("6 bot.py builtin:naive --out run --timeout 30s")
        .exits(0);
    keep_first_lines(&scratch, "run", 2);
    scratch
        .write("bot.py", format!("{SLEUTH}\n"))
        .dealer("resume run")
        .exits(2)
        .says("--keep-games");
    scratch.dealer("resume run --keep-games").exits(0).prints("6 games");
}

#[test]
fn in_a_gauntlet_a_mark_does_not_depend_on_classmates() {
    let command = format!(
        "tournament handed-in --gauntlet --bot builtin:logic --seats 3 --games-per-bot 60 --out run {}",
        options()
    );
    let alone = class(&["ada"]).dealer(&command).exits(0).row("ada");
    let scratch = class(&["bo"]);
    scratch.write("handed-in/ada.py", "broken(").dealer(&command).exits(0);
    scratch.write("handed-in/ada.py", SLEUTH).dealer("resume run").exits(0).says("--add-late");
    let late = scratch.dealer("resume run --add-late --format json").exits(0);
    assert_eq!((&late.json()["games"], &late.json()["excluded"]), (&json!(120), &json!([])));
    for key in ["games", "wins", "score", "rating", "rating_low", "rating_high"] {
        assert_eq!([&late.row("ada")[key], &late.row("bo")[key]], [&alone[key]; 2], "{key}");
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
fn shards_merge_into_the_unbroken_run() {
    let scratch = class(&["ada", "bo", "cy", "dee"]);
    let command = format!("tournament handed-in --games-per-bot 15 {}", options());
    let unbroken = scratch.dealer(&format!("{command} --out whole")).json();
    for shard in 1..=3 {
        scratch.dealer(&format!("{command} --shard {shard}/3 --out s{shard}")).exits(0);
    }
    scratch.dealer("merge s1 s3 --out all").exits(2).says("missing shards: 2/3");
    scratch.dealer("merge s1 s2 s3 s1 --out all").exits(2).says("both shard 1/3");
    scratch.dealer(&format!("{command} --shard 2/3 --max-rounds 9 --out other")).exits(0);
    scratch.dealer("merge s1 other s3 --out all").exits(2).says("different runs");
    scratch
        .dealer(&format!("{command} --shard 2/3 --out other"))
        .exits(2)
        .says("another set of rules");

    keep_first_lines(&scratch, "s2", 3);
    scratch.dealer("merge s1 s2 s3 --out all").exits(2).says("shard 2/3 is missing 4 games");
    scratch.dealer(&format!("{command} --shard 2/3 --out s2")).exits(0);
    assert_eq!(
        scratch.dealer("merge s1 s2 s3 --out all --format json").exits(0).json()["standings"],
        unbroken["standings"]
    );
    scratch.dealer("merge s1 --partial --out part").exits(0);
    assert_eq!(
        scratch.dealer("resume part --format json").exits(0).json()["standings"],
        unbroken["standings"]
    );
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
