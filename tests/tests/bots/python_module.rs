//! Runs the tests of `dealer_bots`, which are written in Python.
#![cfg(unix)]

use dealer_tests::{Run, Scratch, in_checkout, python_module};

fn unittest(arguments: &[&str]) {
    let scratch = Scratch::default();
    let Some(mut python) = python_module::program(&scratch, "python3") else { return };
    python.args(["-m", "unittest"]).args(arguments).current_dir(in_checkout("sdk/python/tests"));
    let run = Run::from(python.output().unwrap()).exits(0);
    assert!(!run.stderr.contains("Ran 0 "), "{}", run.stderr);
}

#[test]
fn the_environments_keep_their_libraries_interfaces() {
    unittest(&["test_module.Interfaces"]);
}

#[test]
fn arrays_are_the_same_on_the_wire_and_hide_what_the_game_hides() {
    unittest(&["test_module.Properties"]);
}

#[test]
fn objects_and_programs_play_and_can_be_interrupted() {
    unittest(&["test_module.Playing"]);
}

#[test]
fn the_further_modules_pass() {
    unittest(&["discover", "--pattern", "test_module_*.py"]);
}
