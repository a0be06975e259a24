//! The bots that `dealer new` writes for a referee's game.

use std::fs;

use dealer_classroom::starters::LANGUAGES;
use dealer_tests::{Scratch, require};
use serde_json::json;

use super::CALM;

/// A referee whose moves are values that a hand-written JSON parser is likely to get wrong.
const AWKWARD: &str = r#"
from dealer_referee import run

MOVES = [-1.5, 'a "b", c]\\\n;é😀', {"to": [0, {"x": None}], "id": "}"}, [], None, True, 2**40]

def play(table):
    table.start(0, hand={"id": [-3]})
    for move in MOVES:
        table.tell_all("note", text=move, seat="nobody")
        table.points[0] += table.ask(0, "pick", legal=[move], state=move) == move

run(play, name="awkward", seats=1)
"#;

#[test]
fn every_starter_plays_unedited_and_when_only_its_main_file_is_handed_in() {
    let scratch = Scratch::default();
    scratch.write("referee.py", AWKWARD);
    for language in LANGUAGES {
        let name = language.name;
        if require(language.tool, ".ci/run").is_none() {
            continue;
        }
        scratch
            .dealer(&format!("new {name} {name} --game referee.py"))
            .exits(0)
            .prints("--game referee.py");
        let mut bots = vec![format!("./{name}")];
        if name != "rust" {
            let main = format!("{name}-alone/{}", language.main_file);
            scratch.write(&main, fs::read(scratch.path(name).join(language.main_file)).unwrap());
            bots.push(main);
        }
        for bot in bots {
            let command =
                format!("2 it={bot} --game referee.py {CALM} --build-timeout 20m --format json");
            let row = scratch.dealer_with_rust(&command).exits(0).row("it");
            assert_eq!((&row["points"], &row["faults"]), (&json!(7.0), &json!({})), "{bot}");
        }
    }
    scratch.dealer(&format!("check ./python --game referee.py {CALM}")).exits(0);
    scratch.dealer(&format!("1 ./python builtin:naive {CALM}")).exits(2).says("--game");
}
