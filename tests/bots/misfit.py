#!/usr/bin/env python3
"""Plays any of the games naively, but for one quirk: `misfit.py QUIRK [GAME_NUMBER]`.

The quirk shows in every game, or only in the one named. Every loop and sleep is bounded.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time

QUIRK = sys.argv[1] if len(sys.argv) > 1 else "none"
ONLY_IN = int(sys.argv[2]) if len(sys.argv) > 2 else None
TURNS = ("make_accusation", "make_suggestion", "make_move", "make_guess")
# Longer than any test waits, so that a process which is gone must have been killed.
LONG = 120
start, seen = {}, set()


def write(data):
    data = data.encode() if isinstance(data, str) else data
    while data:
        data = data[os.write(1, data) :]


def note(name, text):
    with open(name, "a") as file:
        file.write(f"{text}\n")


def leave_child(**options):
    child = subprocess.Popen(["sleep", str(LONG)], **options)
    note("pids", child.pid)


def honest(message):
    kind = message["type"]
    if kind == "hello":
        return {"full_state": True} if QUIRK == "full_state" else {}
    if "options" in message:
        return {"card": random.choice(message["options"] or [None])}
    if kind == "may_accuse":
        return {"accusation": start["unrefuted"]}
    if "deck" in start:
        deck = start["deck"]
        return {key: random.choice([c for c in deck[key] if c not in seen]) for key in deck}
    if kind == "make_guess":
        return {"suspects": random.sample(message["base_suspects"], message["match_length"])}
    unseen = [card for card in range(1, start["num_cards"] + 1) if card not in seen]
    if kind == "make_move" and len(unseen) > start["hidden"]:
        return {"ask": random.choice(message["opponents"]), "cards": unseen}
    return {"guess": random.sample(unseen, start["hidden"])}


def spoil_turn(reply):
    """Changes the reply to a turn, or writes something else and returns None."""
    line = json.dumps(reply)
    bare = {key: value for key, value in reply.items() if key != "id"}
    changes = {
        "wrong_id": {"id": reply["id"] + 7},
        "text_id": {"id": str(reply["id"])},
        "wrong_type": {"weapon": 3, "cards": "all", "suspects": 3},
        "unknown_card": {"location": "Deans Office", "cards": [0], "suspects": ["a", "b", "c"]},
        "escape_card": {"location": "\x1b[2J\x1b]0;owned\x07"},
        "wrong_category": {"person": "Laptop"},
        "asks_itself": {"ask": start["seat"]},
        "asks_leaver": {"ask": start.get("left", reply.get("ask"))},
        "repeats_card": {"cards": [1, 1], "suspects": ["pto", "pto", "nnn"]},
        "asks_nothing": {"cards": []},
        "short_guess": {"ask": None, "cards": None, "guess": [1], "suspects": ["pto"]},
        "extra_fields": {"mood": {"id": [1, 2]}, "type": "reply"},
    }
    instead = {
        "not_utf8": lambda: line.encode()[:-1] + b', "x": "\xff"}\n',
        "not_json": lambda: line[:-1] + ",}\n",
        "glued": lambda: "thinking... " + line + "\n",
        "several_lines": lambda: json.dumps(reply, indent=2) + "\n",
        "missing_field": lambda: json.dumps({"id": reply["id"]}) + "\n",
        "no_id": lambda: json.dumps(bare) + "\n",
        "python_dict": lambda: f"{reply}\n",
        "no_newline": lambda: line,
        "twice": lambda: f"{line}\n{line}\n",
        "long_line": lambda: "x" * (3 << 20),
        "much_chatter": lambda: "debug line\n" * 300_000,
        "chatter": lambda: f"hmm\n{bare}\n{json.dumps(bare)}\n[1, 2]\n\n{line}\n",
        "crlf_and_bom": lambda: f"\ufeff{line}\r\n",
    }
    if QUIRK in instead:
        return write(instead[QUIRK]())
    if QUIRK == "byte_by_byte":
        for letter in line + "\n":
            write(letter)
            time.sleep(0.0002)
        return None
    if QUIRK == "hang":
        note("pids", os.getpid())
        time.sleep(LONG)
    elif QUIRK == "spins":
        until = time.monotonic() + LONG
        while time.monotonic() < until:
            pass
    elif QUIRK == "late":
        time.sleep(1.5)
    elif QUIRK == "slow":
        time.sleep(0.03)
    elif QUIRK == "waits_for_file":
        note("waiting", os.getpid())
        for _ in range(LONG * 100):
            if os.path.exists("go"):
                break
            time.sleep(0.01)
    elif QUIRK == "raises":
        raise KeyError("\x1b[31mno such card")
    elif QUIRK == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif QUIRK == "closes_stdout":
        os.close(1)
        time.sleep(LONG)
    elif QUIRK == "exits_behind_child":
        leave_child()
        os._exit(3)
    elif QUIRK == "much_stderr":
        os.write(2, b"noise " * 200_000 + b"\n")
    return {**reply, **changes.get(QUIRK, {})}


def spoil_reveal(message, reply):
    if QUIRK == "hides_card":
        return {**reply, "card": None}
    if QUIRK == "shows_other_card":
        cards = start["deck"]["person"] if "deck" in start else range(1, start["num_cards"] + 1)
        return {**reply, "card": next(c for c in cards if c not in message["options"])}
    return reply


def at_start():
    note("starts", os.getpid())
    if QUIRK == "slow_start":
        time.sleep(2.5)
    elif QUIRK == "no_hello":
        sys.exit("ImportError: no module named wits")
    elif QUIRK == "starts_once":
        with open("starts") as file:
            if len(file.readlines()) > 1:
                sys.exit(4)
    elif QUIRK in ("lingers", "hang"):
        note("pids", os.getpid())
        leave_child(start_new_session=False)
        if QUIRK == "lingers":
            leave_child(start_new_session=True)


def main():
    global start, seen
    if os.access(".", os.W_OK):
        at_start()
    for line in sys.stdin:
        message = json.loads(line)
        kind = message["type"]
        if kind == "game_start":
            start, seen = message, set(message.get("hand", []))
            random.seed(message["seed"])
        elif kind in ("refuted", "answer"):
            seen.add(message["card"])
        elif kind == "suggested":
            seen.add(message.get("card"))
            start["unrefuted"] = message["suggestion"] if message["refuter"] is None else None
        elif kind == "player_exit":
            seen.update(message.get("hand", []))
            start["left"] = message["seat"]
        acting = kind != "hello" and ONLY_IN in (None, start.get("number"))
        if QUIRK in ("records", "full_state"):
            note(f"received-{os.getpid()}.jsonl", line.rstrip("\n"))
        if kind == "game_end" and QUIRK in ("one_game", "starts_once"):
            return
        if "id" not in message:
            if acting and QUIRK == "answers_notices":
                write('{"id": null}\n')
            continue
        reply = {"id": message["id"], **honest(message)}
        if acting and kind in TURNS:
            reply = spoil_turn(reply)
        elif acting and "options" in message:
            reply = spoil_reveal(message, reply)
        if reply is not None:
            # Not flushed: the dealer sees to that.
            print(json.dumps(reply))
        if QUIRK == "deaf":
            time.sleep(LONG)
    if QUIRK == "lingers":
        time.sleep(LONG)


main()
