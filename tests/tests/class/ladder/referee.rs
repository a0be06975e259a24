//! A ladder whose referee has a bug.

use dealer_tests::Scratch;

use super::{CALM, marks_column, play, show};

/// The ladder `term` of a game in which each of two seats picks a number, and gets `points` for it.
fn term_with(points: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.dealer("new referee game").exits(0);
    write_referee(&scratch, points);
    for (name, pick) in [("high", 3), ("low", 1)] {
        let source = format!(
            "import json, sys\nfor line in sys.stdin:\n    message = json.loads(line)\n    \
             if 'id' in message:\n        \
             print(json.dumps({{'id': message['id'], 'games': ['*'], 'move': {pick}}}), flush=True)\n"
        );
        scratch.write(&format!("in/{name}.py"), source);
    }
    let game = "--game game/referee.py --no-sandbox --games-per-bot 20";
    scratch
        .dealer(&format!("ladder add term builtin:random --submissions in {game} {CALM}"))
        .exits(0);
    scratch
}

fn write_referee(scratch: &Scratch, points: &str) {
    let source = format!(
        "from dealer_referee import run\ndef play(t):\n    \
         picks = [t.ask(seat, 'pick', legal=[1, 2, 3]) for seat in range(2)]\n    \
         t.points = [{points} for pick in picks]\nrun(play, name='highest', seats=2)\n"
    );
    scratch.write("game/referee.py", source);
}

#[test]
fn a_fixed_referee_voids_the_games_that_it_judges_otherwise() {
    let scratch = term_with("-pick");
    assert_eq!(play(&scratch, 60).row("low")["rank"], 1);
    write_referee(&scratch, "pick");
    scratch.dealer("ladder final term --out early").exits(2).says("has changed since");
    scratch.dealer("ladder set term --game deduction").exits(2).says("start a new ladder");
    scratch.dealer("ladder set term --game game/referee.py").exits(0).says("60 games otherwise");
    assert_eq!(show(&scratch).json()["games"], 0);
    assert_eq!(play(&scratch, 60).row("high")["rank"], 1);

    write_referee(&scratch, "+pick");
    scratch.dealer("ladder set term --game game/referee.py").exits(0).says("every game as before");
    assert_eq!(show(&scratch).json()["games"], 60);
    scratch.dealer("ladder final term --out cup --games-per-bot 8").exits(0);
    scratch.dealer("grade cup --scale 0=0,1=10").exits(0);
    let marks = marks_column(&scratch, "cup", "mark");
    assert!(marks["high"].parse::<f64>().unwrap() > marks["low"].parse().unwrap(), "{marks:?}");
}

#[test]
fn a_game_in_which_the_referee_fails_stays_owed_and_holds_back_its_bots_marks() {
    let scratch = term_with("pick if picks != [1, 2] else 1 // 0");
    scratch.dealer("ladder play term 90");
    scratch.dealer("grade term --scale 0=0,1=10").prints("that the referee has not judged");
    let marks = marks_column(&scratch, "term", "mark");
    assert!(marks["low"].is_empty() && !marks["high"].is_empty(), "{marks:?}");

    write_referee(&scratch, "pick");
    scratch.dealer("ladder set term --game game/referee.py").exits(0);
    play(&scratch, 30);
    scratch.dealer("grade term --scale 0=0,1=10").exits(0);
    assert_ne!(marks_column(&scratch, "term", "mark")["low"], "");
}
