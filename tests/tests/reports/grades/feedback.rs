//! A student can act on the feedback, and learns nothing secret from it.

use std::fs;

use dealer_tests::{Run, Scratch};

use super::{SEED, SLEUTH, misfit_file, play};

/// Runs the command in a student's feedback as they would, beside their bot and the recording.
fn follow_feedback(scratch: &Scratch, name: &str) -> Run {
    let feedback = scratch.read(&format!("out/feedback/{name}.txt"));
    let command =
        feedback.lines().find_map(|line| line.strip_prefix("  dealer ")).expect(&feedback);
    let (home, file) = (Scratch::default(), &shell_words::split(command).unwrap()[1]);
    home.write(&format!("{name}.py"), scratch.read(&format!("in/{name}.py")));
    home.write(file, scratch.read(&format!("out/feedback/{file}"))).dealer(command)
}

#[test]
fn each_fault_comes_with_a_recording_and_the_command_that_shows_it_again() {
    let scratch = Scratch::default();
    for (name, quirk) in [("Ada's", "raises"), ("-bo", "not_json"), ("cy", "unknown_card")] {
        scratch.write(&format!("in/{name}.py"), misfit_file(quirk));
    }
    play(&scratch, "in");
    follow_feedback(&scratch, "Ada's").exits(1).says("crash");
    follow_feedback(&scratch, "cy").exits(0).prints("Deans Office");
    assert!(scratch.read("out/feedback/cy.txt").contains("without judging"));
    follow_feedback(&scratch, "-bo").exits(0).prints("\",}");

    // A recording goes with the fault that it shows.
    scratch.write("in/cy.py", SLEUTH).dealer("resume out --replay-changed").exits(0);
    assert!(!scratch.path("out/feedback/cy.illegal.jsonl").exists());
}

#[test]
fn a_recording_has_neither_the_solution_nor_another_hand() {
    let scratch = Scratch::default();
    // Both leave at their first turn, so the rules turn up the hand of the one that moves first.
    scratch.write("in/ada.py", misfit_file("raises")).write("in/bo.py", misfit_file("asks_itself"));
    play(&scratch, "in --game cluedo --seats 4");
    let files = fs::read_dir(scratch.path("out/feedback")).unwrap().map(|it| it.unwrap().path());
    let recordings = files.filter(|path| path.extension().unwrap() == "jsonl");
    let recordings: Vec<String> =
        recordings.map(|path| fs::read_to_string(path).unwrap()).collect();
    assert_eq!(recordings.len(), 2);
    for text in recordings {
        assert_eq!(text.matches("\"hand\"").count(), 1, "{text}");
        assert!(!text.contains("game_end") && !text.contains(SEED), "{text}");
        assert!(text.lines().last().unwrap().contains("make_move"), "{text}");
    }
}

#[test]
fn the_dealers_choices_are_in_the_feedback_and_its_flags_only_in_the_marks() {
    let scratch = Scratch::default();
    scratch.write("in/ada/final.py", SLEUTH).write("in/ada/draft.py", format!("{SLEUTH}\npass"));
    scratch
        .write("in/bo.py", format!("{SLEUTH}\nX = 1"))
        .write("in/zelda.py", format!("{SLEUTH}\nX = 1"));
    scratch.write("cup.toml", "submissions = 'in'\n[entrants.ada]\nmain = 'final.py'");
    play(&scratch, "cup.toml");
    scratch.dealer("grade out").exits(0);
    assert!(scratch.read("out/feedback/ada.txt").contains("final.py"));
    assert!(!scratch.read("out/feedback/bo.txt").contains("zelda"));
    assert!(super::marks(&scratch)[1]["note"].contains("zelda"));
}
