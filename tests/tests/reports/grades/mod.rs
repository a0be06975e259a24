//! What goes back to the students and the course site: `dealer grade`, feedback and autograders.

mod autograder;
mod feedback;
mod regrading;
mod sites;

use std::{collections::BTreeMap, io::Read};

use dealer_tests::{Run, Scratch};

const SLEUTH: &str = include_str!("../../../../example-players/python/sleuth.py");
const SEED: &str = "0d6f3b1c9a8e4725b3c1d0e9f8a76452";
const OUT_OF_TEN: &str = "--scale 0=0,1=10";

/// `tests/bots/misfit.py` as one file, with this quirk.
fn misfit_file(quirk: &str) -> String {
    include_str!("../../../bots/misfit.py").replace("else \"none\"", &format!("else \"{quirk}\""))
}

/// Plays `source` and two staff bots into `out`.
fn play(scratch: &Scratch, source: &str) -> Run {
    let run = scratch.dealer(&format!(
        "tournament {source} --bot builtin:naive --bot builtin:random --games-per-bot 9 --out out \
         --seed {SEED} --no-sandbox --timeout 30s --startup-timeout 50s --format json"
    ));
    run.exits(0)
}

/// The mark of an entrant on the scale [`OUT_OF_TEN`].
fn expected(run: &Run, entrant: &str) -> String {
    ((run.row(entrant)["score"].as_f64().unwrap() * 1000.0).round() / 100.0).to_string()
}

/// The rows of `marks.csv`.
fn marks(scratch: &Scratch) -> Vec<BTreeMap<String, String>> {
    let text = scratch.read("out/marks.csv");
    let text = text.trim_start_matches('\u{feff}');
    assert!(text.starts_with("name,id,entrant,mark,late,note\r\n"), "{text}");
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn unzip(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let read = |name: String| {
        let mut contents = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut contents).unwrap();
        (name, contents)
    };
    names.into_iter().map(read).collect()
}

#[test]
fn nobody_gets_a_zero_or_is_dropped_silently() {
    let scratch = Scratch::default();
    scratch.write("in/ada.py", SLEUTH).write("in/=bo.py", misfit_file("raises"));
    scratch.write("in/cy.py", "import wits\n");
    let run = play(&scratch, "in");

    let graded = scratch.dealer(&format!("grade out {OUT_OF_TEN}")).exits(0);
    graded.says("the mark is 0 for: =bo").says("the submission is excluded: cy");
    let rows = marks(&scratch);
    let given: Vec<_> = rows.iter().map(|row| [&*row["name"], &row["mark"]]).collect();
    assert_eq!(given, [["'=bo", "0"], ["ada", &expected(&run, "ada")], ["cy", ""]]);
    assert!(
        rows[0]["note"].contains("forfeited 9 of 9 games") && rows[2]["note"].contains("hello")
    );

    for by in ["rating", "win_rate"] {
        scratch.dealer(&format!("grade out --by {by}")).exits(0).says("without --scale");
        let mark: f64 = marks(&scratch)[1]["mark"].parse().unwrap();
        assert!((mark - run.row("ada")[by].as_f64().unwrap()).abs() < 1e-4, "{by}");
    }
    scratch.dealer("grade out --scale 0=1,ada=8").exits(0);
    assert_eq!(marks(&scratch)[1]["mark"], "8");

    // What is refused leaves the marks as they were.
    let before = scratch.read("out/marks.csv");
    scratch.write("other.csv", "name,grade\nDee,\n").write("own.csv", "name,grade\nada,\n");
    for (options, why) in [
        ("--by points", "this run has no points"),
        ("--scale 50=5", "from 0 to 1"),
        ("--sheet other.csv", "nobody who handed in is on the sheet"),
        ("--sheet own.csv --column name", "says who a row is"),
        ("--sheet out/marks.csv", "written anew"),
    ] {
        scratch.dealer(&format!("grade out {options}")).exits(2).says(why);
    }
    let games = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", games.split_inclusive('\n').take(8).collect::<String>());
    scratch.dealer("grade out").exits(2).says("unfinished: 8 of 12 games");
    assert_eq!(scratch.read("out/marks.csv"), before);

    scratch.dealer("grade out --partial").exits(0).says("provisional");
    assert!(marks(&scratch)[1]["note"].contains("provisional"));

    let mut plan: serde_json::Value = serde_json::from_str(&scratch.read("out/run.json")).unwrap();
    let mut entrants = plan["entrants"].as_array_mut().unwrap().iter_mut();
    let ada = entrants.find(|it| it["name"] == "ada").unwrap();
    ada["postponed"] = serde_json::json!({"reason": "no python3", "is_admitted": true});
    scratch.write("out/run.json", plan.to_string());
    scratch.dealer("grade out").exits(2).says("ada has no result because of the host: no python3");
    scratch.dealer("grade out --partial").exits(0).says("not the student's fault: ada");
    assert_eq!(marks(&scratch)[1]["mark"], "");
}
