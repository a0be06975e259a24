//! Old marks never lie beside new results, and are never lost.

use dealer_results::{RunFolder, read_plan};
use dealer_tests::Scratch;

use super::{OUT_OF_TEN, SLEUTH, marks, misfit_file, play};

const FILES: [&str; 3] = ["marks.csv", "gradebook.csv", "feedback.zip"];

/// A Canvas class in which Bo's bot crashes, graded with a sheet.
fn graded() -> Scratch {
    let scratch = Scratch::default();
    scratch
        .write("in/ada_11_50001_bot.py", SLEUTH)
        .write("sheet.csv", "name,id,mark\nada,11,\nbo,12,\n");
    play(scratch.write("in/bo_12_50002_bot.py", misfit_file("raises")), "in --gauntlet");
    grade(&scratch);
    scratch
}

fn grade(scratch: &Scratch) -> dealer_tests::Run {
    scratch.dealer(&format!("grade out {OUT_OF_TEN} --sheet sheet.csv")).exits(0)
}

fn present(scratch: &Scratch, folder: &str) -> [bool; 3] {
    FILES.map(|name| scratch.path(&format!("{folder}/{name}")).exists())
}

#[test]
fn a_regrade_sets_the_marks_aside_and_the_next_grading_lists_who_moved() {
    let scratch = graded();
    for unchanging in
        ["resume out", "report out", "resume out --only 1", "resume out --replay-changed"]
    {
        scratch.dealer(unchanging).exits(0);
        assert_eq!(present(&scratch, "out"), [true; 3], "{unchanging}");
    }
    grade(&scratch);
    assert!(!scratch.path("out/earlier-marks").exists());

    let before = scratch.read("out/marks.csv");
    scratch.write("in/bo_12_50002_bot.py", SLEUTH);
    scratch.dealer("resume out --replay-changed").exits(0).says("old marks are now in");
    assert_eq!(present(&scratch, "out"), [false; 3]);
    assert_eq!(present(&scratch, "out/earlier-marks/1"), [true; 3]);
    assert_eq!(scratch.read("out/earlier-marks/1/marks.csv"), before);
    let regraded = grade(&scratch).prints("1 mark moved since");
    let last: Vec<&str> = regraded.stdout.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last, ["bo", "0", &marks(&scratch)[1]["mark"]]);
}

#[test]
fn marks_are_gone_before_a_regrade_has_played_a_game() {
    let scratch = graded();
    let folder = RunFolder::claim(&scratch.path("out")).unwrap();
    let mut plan = read_plan(folder.dir()).unwrap();
    plan.entrants[0].revision += 1;
    folder.write_plan(&plan).unwrap();
    assert_eq!(present(&scratch, "out"), [false; 3]);
}

#[test]
fn marks_go_whenever_the_games_change() {
    let scratch = graded();
    let games = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", games.split_inclusive('\n').skip(1).collect::<String>());
    scratch.dealer("report out").exits(0);
    assert_eq!(present(&scratch, "out"), [false; 3]);
    scratch.dealer("grade out --partial").exits(0);
    scratch.dealer("resume out").exits(0);
    assert_eq!(present(&scratch, "out"), [false; 3]);
    assert!(scratch.read("out/earlier-marks/2/marks.csv").contains("provisional"));
}

#[test]
fn grading_again_keeps_the_instructors_edits_and_leaves_no_old_gradebook() {
    let scratch = graded();
    let edited = scratch.read("out/marks.csv").replace("bo,0,", "bo,2.5,");
    scratch.write("out/marks.csv", &edited);
    scratch
        .dealer(&format!("grade out {OUT_OF_TEN}"))
        .exits(0)
        .prints("1 mark moved")
        .prints("2.5");
    assert_eq!(present(&scratch, "out"), [true, false, true]);
    assert_eq!(scratch.read("out/earlier-marks/1/marks.csv"), edited);
}
