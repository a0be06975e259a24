//! Default moves, which forgive a fault, and what a person is shown with a request.

use std::{io::Write, process::Stdio};

use dealer_tests::{Run, Scratch};
use serde_json::{Value, json};

use super::CALM;

/// A game in which both seats pick points at once in each round. `ask` is the Python for the other
/// fields of each ask. A move that is not listed must be from 0 to 3.
pub fn picking_game(rounds: u32, ask: &str) -> Scratch {
    let referee = format!(
        r#"import json, sys
for line in sys.stdin:
    m = json.loads(line)
    step = {{}}
    if m["type"] == "hello":
        step = dict(name="picks", min_seats=2, max_seats=2, description="Pick the most.")
    elif bad := [it for it in m.get("moves", []) if it.get("move", 0) not in (0, 1, 2, 3)]:
        step = dict(illegal=[dict(seat=it["seat"], why="too much") for it in bad])
    else:
        if m["type"] == "new_game":
            points, played, seats = [0, 0], -1, [0, 1]
            step["start"] = [dict(sides=6)] * 2
        for it in m.get("moves", []):
            points[it["seat"]] += it.get("move", 0)
            seats = [s for s in seats if s != it["seat"] or "move" in it]
        played += 1
        step["tell"] = [dict(seats=[0, 1], message=dict(type="score", played=played))]
        step["show"] = dict(text="for spectators")
        if played == {rounds} or m["type"] == "stop" or not seats:
            step["end"] = dict(points=points)
        else:
            step["ask"] = [dict(seat=s, message=dict(type="pick"), {ask}) for s in seats]
    print(json.dumps(step), flush=True)
"#
    );
    let scratch = Scratch::default();
    scratch.write("game.py", referee);
    write_picker(&scratch, "good.py", "pass");
    scratch
}

pub const LISTED: &str = "legal=[0, 1, 2, 3], default=1";

/// Writes a bot that picks 3, after the Python statement `before` has had a chance to change its
/// `reply` to the request `m`. It adds every line that it is sent to a file named after it.
pub fn write_picker(scratch: &Scratch, file: &str, before: &str) {
    let source = format!(
        r#"import json, sys, time
for line in sys.stdin:
    m = json.loads(line)
    with open("{file}.heard".replace("/", "-"), "a") as heard:
        heard.write(line)
    if "id" in m:
        reply, r = dict(id=m["id"], move=3), m.get("round")
        if r:
            {before}
        print(json.dumps(reply), flush=True)
"#
    );
    scratch.write(file, source);
}

/// Plays `bot.py` in seat 0 against `good.py`, and gives the first game's record.
pub fn play(scratch: &Scratch, games: u32, options: &str) -> (Run, Value) {
    let arguments =
        format!("{games} bot.py good.py --game game.py --fixed-seats -j 1 --out run {options}");
    (scratch.dealer(&arguments).exits(0), scratch.read_lines("run/games.jsonl").remove(0))
}

pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
}

#[test]
fn each_kind_of_fault_costs_one_move_and_the_game_replays() {
    let scratch = picking_game(6, LISTED);
    let faults = "time.sleep(600 * (r == 2)); assert r != 3; reply['move'] = {4: 9, 5: float('nan')}.get(r, 3)";
    write_picker(&scratch, "bot.py", faults);
    let (run, game) = play(&scratch, 1, "--timeout 2s");
    run.says("bot loses a move of game 1 in round 2: timeout").says("the reply has NaN");
    assert_eq!((&game["points"], &game["faults"]), (&json!([10.0, 18.0]), &json!([])));
    assert_eq!(
        column(&game["forgiven"], "kind"),
        json!(["timeout", "crash", "illegal", "malformed"])
    );

    // Only the illegal move leaves the process running. The last process is told the whole game.
    let heard = scratch.read_lines("bot.py.heard");
    let processes: Vec<_> = heard.split(|line| line["type"] == "hello").skip(1).collect();
    assert_eq!(processes.len(), 4);
    assert_eq!(processes[3][0]["type"], "game_start");
    assert_eq!(column(&json!(processes[3][1..7]), "played"), json!([0, 1, 2, 3, 4, 5]));

    let replayed = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
    let requests = |text: &str| -> Vec<String> {
        text.lines().filter(|line| line.contains(r#""pick""#)).map(str::to_owned).collect()
    };
    assert_eq!(requests(&replayed), requests(&scratch.read("bot.py.heard")));
    scratch.dealer("replay run 1").exits(0).prints("bot plays 1 by default (crash)");

    // A regrade scores the defaults that were played, even if the referee now has others.
    let referee = scratch.read("game.py").replace("default=1", "default=0");
    scratch.write("game.py", referee.replace("points=points", "points=[2 * it for it in points]"));
    scratch.dealer("resume run --replay-changed").exits(0);
    let regraded = &scratch.read_lines("run/games.jsonl")[0];
    assert_eq!(
        (&regraded["points"], &regraded["forgiven"]),
        (&json!([20.0, 36.0]), &game["forgiven"])
    );
}

#[test]
fn the_last_strike_forfeits() {
    for (option, forgiven) in [("", 9), ("--strikes 3", 2), ("--strikes 1", 0)] {
        let scratch = picking_game(12, "default=1");
        write_picker(&scratch, "bot.py", "reply['move'] = 9");
        let (_, game) = play(&scratch, 1, &format!("{CALM} {option}"));
        assert_eq!(game["forgiven"].as_array().map_or(0, Vec::len), forgiven);
        assert_eq!(column(&game["faults"], "round"), json!([forgiven + 1]));
        scratch.dealer("replay run 1 --seat 0").exits(0).prints("too much");
    }
}

#[test]
fn an_illegal_default_is_the_referees_failure() {
    for (ask, words) in [
        ("legal=[1, 2], default=7", "the `default` of seat 0, 7, is not one of its `legal` moves"),
        ("default=7", "which made its `default` move"),
        ("default=float('inf')", "it has Infinity"),
    ] {
        let scratch = picking_game(2, ask);
        write_picker(&scratch, "bot.py", "reply['move'] = 9");
        let run = scratch
            .dealer(&format!("1 bot.py good.py --game game.py {CALM} --out run"))
            .says(words);
        assert!(run.status != Some(0) && scratch.read("run/games.jsonl").is_empty());
        scratch.dealer(&format!("check-referee game.py good.py {CALM}")).exits(1).prints(words);
    }
}

#[test]
fn only_a_bot_that_never_answers_is_benched_for_forgiven_faults() {
    for (hangs, faults) in [("r == 1", json!([])), ("True", json!(["benched"]))] {
        let scratch = picking_game(2, LISTED);
        write_picker(&scratch, "bot.py", &format!("time.sleep(600 * ({hangs}))"));
        play(&scratch, 8, "--timeout 300ms");
        assert_eq!(column(&scratch.read_lines("run/games.jsonl")[7]["faults"], "kind"), faults);
    }
}

#[test]
fn a_forgiven_fault_reaches_feedback_and_fails_a_check() {
    let scratch = picking_game(3, LISTED);
    write_picker(&scratch, "class/ada.py", "assert r != 2, 'no idea'");
    write_picker(&scratch, "class/bob.py", "pass");
    super::tournament(&scratch, "--seats 2 --games-per-bot 2").exits(0);
    let feedback = scratch.read("run/feedback/ada.txt");
    assert!(
        feedback.contains("(a default move was played)") && feedback.contains("no idea"),
        "{feedback}"
    );
    assert_eq!(scratch.read_lines("run/feedback/ada.crash.jsonl").last().unwrap()["round"], 2);
    let check = scratch
        .dealer("check class/ada.py --game game.py --timeout 60s")
        .exits(1)
        .prints("no idea");
    for text in [check.stdout, check.stderr] {
        assert!(!text.contains("naive") && !text.contains("coach"), "{text}");
    }
}

#[test]
fn a_person_sees_only_the_show_of_their_own_ask() {
    let scratch = picking_game(1, "legal=[2, 3], show=dict(text=f'the hand of seat {s}')");
    let mut command = scratch.command(&format!("play good.py --game game.py --fixed-seats {CALM}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"2\n").unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(0);
    let seen = run.prints("Pick the most.").prints("the hand of seat 0").stdout;
    assert!(!seen.contains("hand of seat 1") && !seen.contains("spectators"), "{seen}");
    assert!(!scratch.read("good.py.heard").contains("hand of"));
}
