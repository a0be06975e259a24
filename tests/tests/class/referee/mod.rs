//! Games that have their own referee.

mod assignments;
mod check;
mod clocks;
mod defaults;
mod examples;
mod failures;
mod notes;
mod open_spiel;
mod other_games;
mod play;
mod regrading;
mod released;
mod scoring;
mod sides;
mod starters;

use dealer_tests::{Run, Scratch};

/// No result may depend on how busy the machine is.
const CALM: &str = "--seed a-seed-that-is-long-enough --timeout 60s --startup-timeout 2m";
const REFEREE: &str = include_str!("../../../bots/misfit_referee.py");

/// A folder with `referee.py` and `sayer.py`.
fn with_referee() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("referee.py", REFEREE).write("sayer.py", include_str!("../../../bots/sayer.py"));
    scratch
}

/// Writes `game.py`, whose function `play(t)` has the body `rules`. `options` are for `run`.
fn write_game(scratch: &Scratch, options: &str, rules: &str) {
    let body = rules.replace('\n', "\n    ");
    let head = "from dealer_referee import run\ndef play(t):";
    scratch.write("game.py", format!("{head}\n    {body}\nrun(play, name='game', {options})\n"));
}

/// Writes a bot whose move is the Python expression `choice`, in which `m` is the request.
fn write_bot(scratch: &Scratch, file: &str, choice: &str) {
    let source = format!(
        r#"import json, sys
for line in sys.stdin:
    m = json.loads(line)
    if "id" in m:
        move = None if m["type"] == "hello" else ({choice})
        print(json.dumps({{"id": m["id"], "move": move}}), flush=True)
"#
    );
    scratch.write(file, source);
}

/// Plays a tournament of `game.py` between the bots in `class`, in the folder `run`.
fn tournament(scratch: &Scratch, options: &str) -> Run {
    let usual = format!("--game game.py --no-sandbox {CALM} --out run --format json");
    scratch.dealer(&format!("tournament class {usual} {options}"))
}

/// A game in which each seat picks its own points.
const PICK: &str = "t.points = [t.ask(seat, 'pick', legal=[1, 2, 3]) for seat in range(t.seats)]";

/// A folder with a game, and for each pair a bot with that file and choice.
fn with_game(options: &str, rules: &str, bots: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::default();
    write_game(&scratch, options, rules);
    bots.iter().for_each(|(file, choice)| write_bot(&scratch, file, choice));
    scratch
}
