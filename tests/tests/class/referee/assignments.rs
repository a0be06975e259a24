//! The example assignments, each from handed-in files to marks in all three ways to run a class.

use std::{collections::BTreeMap, fs};

use dealer_tests::{Scratch, has_sandbox, in_checkout};
use serde_json::Value;

struct Assignment {
    folder: &'static str,
    /// What Ada and Bo hand in. Ada's is the better bot.
    work: [String; 2],
    /// Replacements in the tournament file, which make the games few and short.
    smaller: &'static [(&'static str, &'static str)],
    marking: &'static str,
}

fn example(file: &str) -> String {
    fs::read_to_string(in_checkout(&format!("example-games/{file}"))).unwrap()
}

fn starter_that(moves: &str) -> String {
    let path = in_checkout("dealer/crates/classroom/starters/python/any-game/bot.py");
    fs::read_to_string(path).unwrap().replace("return random.choice(request[\"legal\"])", moves)
}

impl Assignment {
    /// Gives the folder, in which `results` is the tournament.
    fn is_marked_rightly_everywhere(&self) -> Option<Scratch> {
        let scratch = has_sandbox().then(Scratch::default)?;
        for entry in fs::read_dir(in_checkout(&format!("example-games/{}", self.folder))).unwrap() {
            let (name, path) = entry.map(|it| (it.file_name(), it.path())).unwrap();
            if path.is_file() {
                scratch.write(&format!("course/{}", name.display()), fs::read(path).unwrap());
            }
        }
        let mut file = scratch.read("course/tournament.toml");
        for (usual, smaller) in self.smaller {
            assert!(file.contains(usual), "{usual}");
            file = file.replace(usual, smaller);
        }
        let calm =
            "submissions = '../in'\nseed = 'a-seed-that-is-long-enough'\nstartup_timeout = '50s'\n";
        scratch.write("course/tournament.toml", format!("{calm}{file}"));
        scratch.write("in/ada.py", &self.work[0]).write("in/bo.py", &self.work[1]);
        let (file, marking) = ("course/tournament.toml", self.marking);

        scratch.dealer(&format!("tournament {file} --out results")).exits(0);
        scratch.dealer(&format!("ladder add term --settings {file}")).exits(0);
        scratch.dealer("ladder play term 6").exits(0);
        scratch.dealer("ladder final term --out final --gauntlet --games-per-bot 8 --seed another-long-seed").exits(0);
        for run in ["results", "final"] {
            scratch.dealer(&format!("grade {run} {marking}")).exits(0);
            let sheet = scratch.read(&format!("{run}/marks.csv"));
            let mut reader = csv::Reader::from_reader(sheet.as_bytes());
            let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
            let marks: Vec<f64> = rows.map(|row| row["mark"].parse().unwrap()).collect();
            assert!(marks[0] > marks[1], "{run}: {sheet}");
        }

        let [ada, bo] = ["ada", "bo"].map(|name| {
            let grade = format!("autograder {file} {marking} --grade in/{name}.py --out out.json");
            scratch.dealer(&grade).exits(0);
            serde_json::from_str::<Value>(&scratch.read("out.json")).unwrap()["score"].as_f64()
        });
        assert!(ada > bo && bo.is_some(), "{ada:?} {bo:?}");
        Some(scratch)
    }
}

#[test]
fn othello_has_a_clock_a_driver_and_baselines() {
    let worst = example("othello/minimax.py").replace("return max(position", "return min(position");
    let assignment = Assignment {
        folder: "othello",
        work: [example("othello/minimax.py") + "\nOWN = 1\n", worst],
        smaller: &[("games_per_bot = 100", "games_per_bot = 8"), ("\"30s\"", "\"10m\"")],
        marking: "--beats greedy:0.5=5 --beats minimax:0.5=3",
    };
    let Some(scratch) = assignment.is_marked_rightly_everywhere() else { return };
    scratch.dealer("replay results 1 --seat 0 --format json").exits(0).prints("\"time_left_ms\":");
    assert!(scratch.read("results/feedback/ada.txt").contains("greedy"));
    scratch.dealer("check course/player.py --tournament course/tournament.toml").exits(0);
}

#[test]
fn whist_is_played_by_two_pairs() {
    let lowest = starter_that("return min(request['legal'], key=lambda card: card[1])");
    let assignment = Assignment {
        folder: "whist",
        work: [example("whist/strong.py") + "\nOWN = 1\n", lowest],
        smaller: &[("games_per_bot = 200", "games_per_bot = 24\ntimeout = '50s'")],
        marking: "--by points --scale 4=0,9=10",
    };
    let Some(scratch) = assignment.is_marked_rightly_everywhere() else { return };
    assert_eq!(scratch.read("results/standings.csv").lines().count(), 5);
}

#[test]
fn in_the_orchard_a_fault_costs_one_day() {
    let stumbles = "assert view.round != 3\n        _, here";
    let assignment = Assignment {
        folder: "orchard",
        work: [example("orchard/strong.py").replace("_, here", stumbles), starter_that("return 0")],
        smaller: &[
            ("games_per_bot = 10", "games_per_bot = 1"),
            ("\"200ms\"", "\"50s\""),
            ("[6, 12, 40]", "[12, 40]"),
            ("[300, 2000]", "[40]"),
        ],
        marking: "--by points --scale 4=0,12=10",
    };
    let Some(scratch) = assignment.is_marked_rightly_everywhere() else { return };
    let feedback = scratch.read("results/feedback/ada.txt");
    assert!(feedback.contains("AssertionError") && !feedback.contains("Wins"), "{feedback}");
}
