//! Runs the Python SDK's own tests.

use dealer_tests::{Run, Scratch, binary, in_checkout};

fn unittest(module: &str) {
    let scratch = Scratch::default();
    let mut python = scratch.program("python3");
    python.args(["-m", "unittest", module]).current_dir(in_checkout("sdk/python/tests"));
    python.env("DEALER", binary("dealer")).env("PYTHONDONTWRITEBYTECODE", "1");
    let run = Run::from(python.output().unwrap()).exits(0);
    assert!(!run.stderr.contains("Ran 0 ") && run.stderr.ends_with("OK\n"), "{}", run.stderr);
}

#[test]
fn bots_are_told_everything_and_reply_cleanly() {
    unittest("test_session");
}

#[test]
fn the_notebooks_agree_with_brute_force() {
    unittest("test_notebook");
}

#[test]
fn the_notebooks_claim_nothing_false_in_real_games() {
    unittest("test_real_games");
}

#[test]
fn a_game_of_ones_own_has_hooks_and_positions() {
    unittest("test_any_game");
}
