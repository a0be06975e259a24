//! Players that are started anew for each request.

use dealer_tests::{Scratch, binary, misfit};
use serde_json::json;

/// A player written for the original dealer. Like those, it fails if the document has a fifth key,
/// and prints no final newline.
const CLASSIC: &str = r#"
import itertools, json, sys
def guess(base_suspects, match_length, cards, previous_guesses):
    for chosen in map(set, itertools.combinations(base_suspects, match_length)):
        if chosen not in map(set, previous_guesses):
            if all(len(chosen & set(c["suspects"])) == c["match_count"] for c in cards):
                return sorted(chosen)
sys.stdout.write(json.dumps(guess(**json.load(sys.stdin)), indent=1))
"#;

const STATELESS: &str = r#"
import json, sys
request = json.load(sys.stdin)
state = request["state"]
seen = state["hand"] + [n["card"] for n in state["history"] if n["type"] in ("refuted", "answer")]
seen += [card for notice in state["history"] for card in notice.get("hand", [])]
if "options" in request:
    reply = {"id": request["id"], "card": (request["options"] or [None])[0]}
elif "deck" in state:
    reply = {key: [c for c in cards if c not in seen][0] for key, cards in state["deck"].items()}
else:
    left = [card for card in range(1, state["num_cards"] + 1) if card not in seen]
    done = len(left) == state["hidden"] or "opponents" not in request
    reply = {"guess": left[:state["hidden"]]} if done else {"ask": request["opponents"][0], "cards": left}
print(json.dumps(reply, indent=2))
"#;

#[test]
fn a_player_of_the_original_dealer_is_recognised_and_changes_the_game() {
    let scratch = Scratch::default();
    scratch.write("player.py", CLASSIC);
    for bots in [
        "player.py player.py".to_owned(),
        format!("'{}' player.py", binary("random")),
        "oneshot:player.py".to_owned(),
    ] {
        let run =
            scratch.dealer(&format!("4 {bots} --seed 1 --timeout 30s --format json")).exits(0);
        assert_eq!((&run.json()["game"], &*run.stderr), (&json!("three-of-a-crime"), ""));
        assert!(run.row("player")["wins"].as_u64() > Some(0));
    }
    scratch
        .dealer("1 player.py --rule suspects=a,b,c,d --rule match_length=2 --timeout 30s")
        .exits(0)
        .prints("player wins");
    scratch
        .dealer("1 player.py --game deduction --startup-timeout 300ms")
        .exits(2)
        .says("failed `hello`");
}

#[test]
fn a_slow_starter_is_not_mistaken_for_one() {
    let run = Scratch::default().dealer(&format!(
        "1 {} --startup-timeout 50s --timeout 30s --format json",
        misfit("slow_start")
    ));
    assert_eq!(run.exits(0).json()["game"], "deduction");
}

#[test]
fn in_the_other_games_the_document_is_the_request_with_its_state() {
    let scratch = Scratch::default();
    scratch.write("once.py", STATELESS);
    for game in ["", "--game cluedo"] {
        let run = scratch.dealer(&format!(
            "2 oneshot:once.py builtin:random {game} --seed 1 --timeout 30s --format json"
        ));
        assert_eq!(
            (&run.row("once")["wins"], &run.row("once")["faults"]),
            (&json!(2), &json!({})),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn their_mistakes_are_ordinary_faults() {
    for (script, limit, kind) in [
        ("exec sleep 30", "300ms", "timeout"),
        (r#"echo '["pto","nnn","jco"]'; exit 3"#, "30s", "crash"),
        ("echo rubbish", "30s", "malformed"),
        ("true", "30s", "malformed"),
        (r#"echo '{"suspects": []}'"#, "30s", "malformed"),
        (r#"echo '["pto"]'"#, "30s", "illegal"),
        ("head -c 3000000 /dev/zero", "30s", "flood"),
    ] {
        let scratch = Scratch::default();
        scratch.write("bad.sh", script);
        let options =
            format!("--game three-of-a-crime --fixed-seats --timeout {limit} --format json");
        let run = scratch.dealer(&format!("2 oneshot:bad.sh builtin:logic {options}")).exits(0);
        assert_eq!(
            (&run.row("bad")["faults"], &run.row("logic")["wins"]),
            (&json!({kind: 2}), &json!(2)),
            "{script}"
        );
    }
}
