//! The example games.

use dealer_tests::{Scratch, binary, in_checkout};

use super::CALM;

fn is_sound_and_tells_bots_apart(referee: &str, strong: &str, weak: &str) {
    let scratch = Scratch::default();
    let checked = scratch.dealer(&format!("check-referee '{referee}' '{strong}' --games 5 {CALM}"));
    checked.exits(0).prints("passed.");
    let bots = format!("'strong={strong}' 'weak={weak}'");
    let run =
        scratch.dealer(&format!("60 {bots} --game '{referee}' {CALM} --out run --format json"));
    let (strong, weak) = (run.row("strong"), run.row("weak"));
    // Bots that use no chance play too few distinct games for a narrow interval.
    let is_ahead = strong["win_rate_low"].as_f64() > Some(0.5) || strong["win_rate"] == 1.0;
    assert!(is_ahead, "{strong}");
    assert!(
        strong["faults"] == weak["faults"] && weak["faults"] == serde_json::json!({}),
        "{weak}"
    );
    scratch.dealer("replay run 60").exits(0);
}

#[test]
fn the_python_examples_work() {
    for game in ["connect-four", "dilemma", "liars-dice"] {
        let [referee, strong, weak] = ["referee", "strong", "weak"]
            .map(|name| in_checkout(&format!("example-games/{game}/{name}.py")));
        is_sound_and_tells_bots_apart(&referee, &strong, &weak);
    }
}

#[test]
fn the_rust_example_works() {
    is_sound_and_tells_bots_apart(binary("nim_referee"), binary("nim_player"), "builtin:random");
}
