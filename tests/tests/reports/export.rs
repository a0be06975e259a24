//! `dealer export`: its lines are what the bots were sent and replied.

use std::process::Stdio;

use dealer_tests::{Run, Scratch, binary, in_checkout};
use serde_json::{Value, json};

const CALM: &str = "--seed hush-hush --timeout 1m --startup-timeout 1m -j 1 --out run -q";

/// Plays at random by the arrays, and keeps what it is sent and the actions that it chooses.
const LEARNER: &str = r#"
import json, random, sys
random.seed(1)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"id": 1, "arrays": True, "auto_reveal": True, "notebook": len(sys.argv) > 1}))
    elif "id" in message:
        action = random.choice(message["actions"])
        with open("heard", "a") as heard:
            print(json.dumps([message["observation"], action]), file=heard)
        print(json.dumps({"id": message["id"], "action": action}))
"#;

/// Plays the SDK's wandering bots, and keeps each exchange with the notices before it.
const WANDERER: &str = r#"
import json, os, sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from players import *
session, notices = sdk.Session(Accuser(), Suggester(), Asker(), Guesser()), []
for line in sys.stdin:
    message = json.loads(line)
    reply = session.receive(message)
    notices = [] if message["type"] == "game_start" else notices
    if reply is None:
        notices.append(message)
        continue
    if message["type"] != "hello":
        with open("heard", "a") as heard:
            print(json.dumps([notices, message, reply]), file=heard)
        notices = []
    os.write(1, json.dumps(reply).encode() + b"\n")
"#;

const GAMES: [&str; 4] = ["deduction", "clue", "cluedo", "three-of-a-crime"];

fn lines(text: &str) -> Vec<Value> {
    let lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    assert!(!lines.is_empty());
    lines
}

fn exported(scratch: &Scratch, arguments: &str, fields: &[&str]) -> Vec<Value> {
    let all = lines(&scratch.dealer(&format!("export {arguments}")).exits(0).stdout);
    all.iter().map(|line| fields.iter().map(|field| line[field].clone()).collect()).collect()
}

#[test]
fn the_lines_are_the_exchanges_that_the_bot_had() {
    for game in GAMES {
        let scratch = Scratch::default();
        let bot = format!("\"me=./bot.py '{}'\"", in_checkout("sdk/python/tests"));
        let play = format!("6 {bot} builtin:random builtin:random --game {game} --max-rounds 12");
        scratch.write("bot.py", WANDERER).dealer(&format!("{play} {CALM}")).exits(0);
        let exchanges = exported(&scratch, "run --bot me", &["notices", "request", "reply"]);
        assert_eq!(exchanges, lines(&scratch.read("heard")), "{game}");
        assert!(!scratch.dealer("export run").exits(0).stdout.contains("hush"));
    }
}

#[test]
fn the_arrays_are_those_that_the_bot_was_sent() {
    for (game, notebook) in GAMES.into_iter().flat_map(|game| [(game, ""), (game, "notebook")]) {
        let scratch = Scratch::default();
        let play =
            format!("3 'me=./bot.py {notebook}' builtin:random builtin:random --game {game}");
        scratch.write("bot.py", LEARNER).dealer(&format!("{play} --max-rounds 9 {CALM}")).exits(0);
        let arrays = exported(&scratch, "run --bot me --arrays", &["observation", "action"]);
        assert_eq!(arrays, lines(&scratch.read("heard")), "{game} {notebook}");
    }
}

#[test]
fn a_default_move_is_no_decision_and_its_notices_are_not_lost() {
    const REFEREE: &str = r#"
import json, sys
for line in sys.stdin:
    kind = json.loads(line)["type"]
    turn = 0 if kind != "moves" else turn + 1
    ask = {"seat": 0, "message": {"type": "pick", "turn": turn}, "legal": [1, 2], "default": 1}
    step = {"ask": [ask]} if turn < 3 else {"end": {"points": [7]}}
    print(json.dumps({"name": "picks", "min_seats": 1, "max_seats": 1} if kind == "hello" else step), flush=True)
"#;
    const BOT: &str = r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": 2 if message.get("turn") else 9}))
"#;
    let scratch = Scratch::default();
    scratch.write("referee.py", REFEREE).write("bot.py", BOT);
    scratch.dealer(&format!("1 ./bot.py --game ./referee.py {CALM}")).exits(0);
    let all = lines(&scratch.dealer("export run").exits(0).stdout);
    let brief = |it: &Value| json!([it["request"]["turn"], it["reply"]["move"], it["points"]]);
    assert_eq!(all.iter().map(brief).collect::<Value>(), json!([[1, 2, 7.0], [2, 2, 7.0]]));
    assert_eq!(all[0]["notices"][0]["type"], "game_start");
    scratch.dealer("export run --arrays").exits(2).says("picks has no arrays");
}

#[test]
fn a_game_that_the_journal_repeats_is_printed_once() {
    let scratch = Scratch::default();
    scratch.dealer(&format!("4 builtin:logic builtin:random {CALM}")).exits(0);
    let once = scratch.dealer("export run").exits(0).stdout;
    scratch.write("run/games.jsonl", scratch.read("run/games.jsonl").repeat(2));
    assert_eq!(scratch.dealer("export run").exits(0).stdout, once);
    scratch.dealer("export run --bot logik").exits(2).says("logic");
}

#[test]
fn a_ladders_lines_have_each_seats_result() {
    let scratch = Scratch::default();
    scratch.dealer("ladder add term builtin:logic builtin:random --no-sandbox").exits(0);
    scratch.dealer("ladder play term 4").exits(0);
    for line in lines(&scratch.dealer("export term --bot logic").exits(0).stdout) {
        let game = scratch.dealer(&format!("replay term {} --format json", line["game"])).json();
        let seat = line["seat"].as_u64().unwrap() as usize;
        assert_eq!([&line["bot"], &game["seats"][seat]], ["logic"; 2]);
        assert_eq!(line["rank"], game["ranks"][seat]);
        assert_eq!(line["score"] == 1.0, game["winners"] == json!([seat]));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = Scratch::default();
    scratch.dealer(&format!("200 builtin:naive builtin:naive {CALM}")).exits(0);
    let mut export = scratch.program(binary("dealer"));
    export.args(["export", "run"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = export.spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}
