//! The order of a tournament, and the files that carry each student's mark.

use std::{collections::HashSet, fs};

use dealer_tests::Scratch;
use serde_json::json;

const CALM: &str =
    "--no-sandbox --seed a-seed-that-is-long-enough --timeout none --startup-timeout 2m";

/// A naive bot that runs `statement` on each turn.
fn bot(statement: &str) -> String {
    format!(
        "from dealer_sdk import *
class Mine(DeductionBot):
    def accuse(self, view):
        named = [view.rng.choice(cards) for cards in view.unseen]
        {statement}
        return named
run(Mine())"
    )
}

fn files(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn the_order_follows_the_score_and_a_rating_that_disagrees_is_explained() {
    let scratch = Scratch::default();
    let flaky = "from dealer_sdk import *
class Mine(ThreeOfACrimeBot):
    def game_start(self, view):
        self.fails = view.rng.random() < 0.42
    def guess(self, view):
        return [] if self.fails else view.notebook.sample(view.rng)
run(Mine())";
    scratch.write("in/flaky.py", flaky);
    let rules = "--game three-of-a-crime --rule suspects=10 --max-rounds 36";
    let others = " --bot builtin:random".repeat(5);
    let cup = format!("tournament in{others} --seats 6 --games-per-bot 180 {CALM} --out cup");
    let run = scratch.dealer(&format!("{cup} {rules} --format json")).exits(0);
    let rows = run.json()["standings"].as_array().unwrap().clone();
    assert_eq!((&rows[0]["name"], &rows[0]["tier"]), (&json!("flaky"), &json!(1)));
    assert!(rows[1..].iter().all(|row| row["rating"].as_f64() > rows[0]["rating"].as_f64()));
    assert!(rows.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert!(rows.is_sorted_by_key(|row| row["tier"].as_u64()));
    run.says("flaky scores above random").says("but is rated lower: it forfeited");
    let feedback = scratch.read("cup/feedback/flaky.txt");
    assert!(feedback.contains("other bots but is rated lower: it forfeited"), "{feedback}");
    if let Some(mut browser) = dealer_tests::browser::Browser::start() {
        browser.open(&scratch.path("cup/report.html"), "");
        assert!(browser.text("#disagreements").contains("but is rated lower: it forfeited"));
    }

    scratch.write("fair.toml", "bots = ['builtin:naive', 'builtin:naive', 'builtin:random']");
    let fair =
        scratch.dealer(&format!("tournament fair.toml --games-per-bot 90 {CALM} --out fair"));
    assert!(!fair.exits(0).stderr.contains("rated lower"));
}

#[test]
fn names_that_differ_have_their_own_files_even_where_case_is_ignored() {
    let scratch = Scratch::default();
    let students = ["&05", "★", "con", "aux.x", "a:b", "ada"];
    for name in students {
        scratch.write(&format!("in/{name}.py"), bot(&format!("print('I am {name}.')")));
    }
    scratch.write("staff.py", bot("print('I am Ada.')")).write("in/naive.txt", "no program");
    let bots = "--bot Ada=staff.py --bot builtin:naive";
    scratch
        .dealer(&format!("tournament in {bots} --seats 2 --games-per-bot 2 {CALM} --out cup"))
        .exits(0);
    scratch.dealer("report cup").exits(0);
    for (folder, expected) in [("bots", 7), ("logs", 7), ("feedback", 9)] {
        let names = files(&scratch, &format!("cup/{folder}"));
        let folded: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
        assert_eq!((names.len(), folded.len()), (expected, expected), "{names:?}");
        assert!(names.iter().all(|name| !name.starts_with("con") && !name.starts_with("aux.")));
    }
    for file in files(&scratch, "cup/feedback") {
        let text = scratch.read(&format!("cup/feedback/{file}"));
        let name = text.lines().next().unwrap().strip_prefix("Feedback for ").unwrap();
        let said: HashSet<&str> = text.lines().filter(|line| line.starts_with("I am")).collect();
        assert!(name == "naive" || said == HashSet::from([&*format!("I am {name}.")]), "{text}");
    }
    assert!(scratch.read("cup/feedback/ada.txt").starts_with("Feedback for ada"));
    assert!(scratch.read("cup/feedback/naive.txt").contains("could not play"));
}

#[test]
fn a_folder_with_the_first_releases_file_names_resumes_and_reports_whole() {
    let scratch = Scratch::default();
    scratch.write("in/★.py", bot("print('a star')")).write("in/con.py", bot("print('a con')"));
    let cup = format!("tournament in --seats 2 --games-per-bot 2 {CALM} --out cup --format json");
    let whole = scratch.dealer(&cup).exits(0).json();
    for (folder, suffix) in [("bots", ""), ("logs", ".log"), ("feedback", ".txt")] {
        for (new, old) in [("~2605~", "%2605"), ("~63~on", "con")] {
            let [new, old] =
                [new, old].map(|it| scratch.path(&format!("cup/{folder}/{it}{suffix}")));
            fs::rename(new, old).unwrap();
        }
    }
    let resumed = scratch.write("cup/games.jsonl", "").dealer("resume cup --format json").exits(0);
    assert_eq!(resumed.json()["standings"], whole["standings"]);
    assert_eq!(
        ["bots", "logs", "feedback"].map(|it| files(&scratch, &format!("cup/{it}")).len()),
        [2; 3]
    );
    assert!(scratch.read("cup/feedback/%2605.txt").contains("a star"));
}

#[test]
fn a_seed_can_stay_off_the_command_line() {
    let scratch = Scratch::default();
    let play = |seed: &str| scratch.dealer(&format!("3 builtin:naive --format json {seed}"));
    scratch.write("seed", "\u{feff}my secret\r\n").write("blank", "\n");
    assert_eq!(play("--seed-file seed").exits(0).json()["seed"], "my secret");
    play("--seed-file blank").exits(2).says("blank must hold a seed, on one line");
    play("--seed-file nowhere").exits(2).says("cannot read nowhere");
    play("--seed-file seed --seed 1").exits(2);
    assert!(!include_str!("../../../docs/examples/slurm.sh").contains("--seed "));
}
