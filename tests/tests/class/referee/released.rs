//! Referees that were written for a release keep working.
//!
//! `tests/fixtures/1-referees/` has the release's example games with a bot for each, the referee that
//! its `dealer new referee` wrote, and in `shared` the helper that they import.

use dealer_tests::Scratch;
use serde_json::{Value, json};

use super::CALM;

#[test]
fn released_referees_play_the_same_games_with_their_own_helper_and_with_todays() {
    for game in ["starter", "connect-four", "dilemma", "liars-dice"] {
        let scratch = Scratch::default();
        let bot = if game == "starter" { "builtin:random" } else { "alone/strong.py" };
        scratch.copy_fixture(&format!("1-referees/{game}"), "alone");
        scratch.copy_fixture(&format!("1-referees/{game}"), "whole");
        scratch.copy_fixture("1-referees/shared", "whole");
        let standings = |folder: &str| -> Value {
            let referee = format!("{folder}/referee.py");
            scratch.dealer(&format!("check-referee {referee} --games 4 {CALM}")).exits(0);
            let options = format!("--game {referee} {CALM} -j1 --format json");
            let run = scratch.dealer(&format!("4 it={bot} builtin:random {options}")).exits(0);
            assert_eq!(
                (&run.row("it")["games"], &run.row("it")["faults"]),
                (&json!(4), &json!({}))
            );
            run.json()["standings"].take()
        };
        assert_eq!(standings("whole"), standings("alone"), "{game}");
    }
}
