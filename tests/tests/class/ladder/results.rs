//! The commands that read the results of a ladder as they do those of a run.

use dealer_results::ladder::Ladder;
use dealer_tests::{Scratch, in_checkout};

use super::{bot, play, show, term};

#[test]
fn report_replay_review_and_grade_work_on_a_ladder() {
    let scratch = term();
    scratch.write("class.csv", "name,id\nAda Byron,ada\nBo Li,bo\nCy Young,cy\n");
    scratch.dealer("report term").exits(0);
    play(&scratch, 9);
    scratch.write("ada.py", bot("if kind == 'hello': print('my second', file=sys.stderr)"));
    scratch
        .write("bo.py", "def (")
        .dealer("ladder add term ada.py bo.py --roster class.csv")
        .exits(2);
    let standings = play(&scratch, 6).json()["standings"].take();

    let report = scratch.dealer("report term --with-game 1 --with-logs --format json").exits(0);
    assert_eq!(report.json()["standings"], standings);
    let page = scratch.read("term/report.html");
    assert!(page.contains("ada@1") && page.contains("my second"));
    assert!(scratch.read("term/feedback/ada.txt").contains("my second"));
    assert_eq!(scratch.read("term/standings.csv").lines().count(), 5);
    scratch.dealer("report term --anonymous").exits(0);
    assert!(!scratch.read("term/report.html").contains("ada@"));
    scratch.dealer("replay term 9 --seat ada@1").exits(0);
    scratch.dealer("replay term 10 --seat ada").exits(0);
    scratch.dealer("review term ada").exits(0).prints("6 games");
    scratch.dealer("review term ada@1").exits(0).prints("9 games");

    scratch.dealer("grade term").exits(0).says("pass --by rating");
    scratch.dealer("grade term --partial --by rating").exits(0);
    let rating = report.row("ada")["rating"].as_f64().unwrap();
    let marks = scratch.read("term/marks.csv");
    for start in
        [&format!("Ada Byron,ada,ada,{rating},"), "Bo Li,bo,bo,,false,", "Cy Young,cy,,,false,"]
    {
        assert!(marks.lines().any(|row| row.starts_with(start)), "{marks}");
    }
    assert_eq!(marks.lines().count(), 4);
}

#[test]
fn a_damaged_record_is_named_and_a_damaged_or_newer_file_is_refused() {
    let scratch = term();
    let before = play(&scratch, 6).json()["standings"].take();
    let change = |sql: &str| {
        rusqlite::Connection::open(scratch.path("term/ladder.sqlite"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    };
    change("UPDATE games SET record = '{' WHERE number = 2");
    change("UPDATE games SET record = json_set(record, '$.rounds', 999) WHERE number = 5");
    let run = scratch.dealer("report term --format json").exits(0).says("cannot be shown: 2, 5");
    assert_eq!(run.json()["standings"], before);
    scratch.dealer("replay term 5").exits(2).says("`rounds` contradicts its moves");

    change("PRAGMA user_version = 3");
    scratch
        .dealer("ladder show term")
        .exits(2)
        .says("has format 3; this dealer reads 2, so upgrade it");
    scratch.write(
        "term/ladder.sqlite",
        "not a database, but long enough to be taken for one".repeat(9),
    );
    scratch.dealer("ladder play term 1").exits(2).says("is damaged");
}

#[test]
fn the_ladder_of_the_first_format_opens_whole_and_plays_on() {
    let (scratch, fixture) = (Scratch::default(), in_checkout("tests/fixtures/1-ladder"));
    let read = |name: &str| std::fs::read(format!("{fixture}/{name}")).unwrap();
    scratch.write("term/ladder.sqlite", read("ladder/ladder.sqlite"));
    let old: serde_json::Value = serde_json::from_slice(&read("standings.json")).unwrap();
    let new = show(&scratch).json();
    for list in ["standings", "head_to_head", "excluded"] {
        // The ratings are derived from the games, by a model that format 1 did not have.
        let is_derived = |field: &str| {
            field.starts_with("rating") || ["rank", "tier", "change"].contains(&field)
        };
        let [new, old] = [&new, &old].map(|all| {
            let mut rows = all[list].as_array().unwrap().clone();
            rows.iter_mut()
                .for_each(|row| row.as_object_mut().unwrap().retain(|field, _| !is_derived(field)));
            let mut rows: Vec<String> = rows.iter().map(|row| row.to_string()).collect();
            rows.sort();
            rows
        });
        assert_eq!(new, old);
    }
    assert!(!scratch.dealer("report term").exits(0).stderr.contains("damaged"));
    assert_eq!(Ladder::open(&scratch.path("term")).unwrap().roster().unwrap().len(), 3);
    scratch.dealer("trust term").exits(0);
    assert_eq!(play(&scratch, 6).json()["games"], old["games"].as_u64().unwrap() + 6);
}
