//! A small bot whose moves follow from the seed, and to which a test can add misbehaviour.

const BOT: &str = r#"import json, os, random, sys, time
KINDS = ("person", "weapon", "location")
games = 0
for line in sys.stdin:
    message = json.loads(line)
    kind, reply = message["type"], {}
    if kind == "hello":
        reply = {"auto_reveal": True}
    if kind == "game_start":
        games += 1
        start, chance = message, random.Random(message["seed"])
        left = {k: [c for c in start["deck"][k] if c not in start["hand"]] for k in KINDS}
    if kind == "refuted":
        left = {k: [c for c in cards if c != message["card"]] for k, cards in left.items()}
    if kind in ("make_accusation", "forced_guess"):
        reply = {k: chance.choice(left[k]) for k in KINDS}
    if kind == "check_accusation":
        reply = {"card": (message["options"] or [None])[0]}
    HOOK
    if "id" in message:
        print(json.dumps({"id": message["id"], **reply}), flush=True)
"#;

/// The Python in `hook` runs on every message, before the reply is sent.
pub fn bot(hook: &str) -> String {
    BOT.replace("HOOK", &hook.replace('\n', "\n    "))
}
