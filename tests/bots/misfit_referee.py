"""A referee without the helper, which makes the mistake that its argument names.

Each seat says a number twice, all at once, and scores their sum. With `free`, no legal moves are
listed. The mistakes that start with `rare_` come in about one game in five.
"""

import json
import os
import random
import sys
import time

MISTAKE = sys.argv[1] if len(sys.argv) > 1 else ""
IS_FREE = MISTAKE.startswith("free")
LINES = {
    "rare_junk": "thinking...",
    "rare_empty": "{}",
    "rare_seat": '{"ask":[{"seat":9,"message":{"type":"say"}}]}',
    "rare_nan": '{"end":{"points":[NaN,1]}}',
    "rare_blame": '{"illegal":[{"seat":0,"why":"I say so"}]}',
    "rare_flood": '{"show":{"text":"' + "x" * (5 << 20) + '"}}',
}
games = 0


def step():
    if (rounds >= 2 and MISTAKE != "endless") or not playing:
        return {"end": {"points": points}, "show": {"text": f"<b>final</b> {points}"}}
    legal = {} if IS_FREE else {"legal": [1, 2, 3]}
    message = {"type": "say", "state": f"secret {secret}"}
    return {"ask": [{"seat": seat, "message": message, **legal} for seat in playing]}


for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "hello":
        answer = {"name": "sums", "min_seats": 1, "max_seats": 3, "rules": {"shared": False}}
    elif request["type"] == "new_game":
        games += 1
        seed, is_shared = int(request["seed"], 16), request["rules"]["shared"]
        secret = {"unseeded": random.random(), "stateful": games}.get(MISTAKE, seed % 1000)
        playing, points, rounds = list(range(request["seats"])), [0] * request["seats"], 0
        answer = {**step(), "start": [{"hand": [seat, secret]} for seat in playing]}
    elif request["type"] == "stop":
        answer = step() if MISTAKE == "unstoppable" else {"end": {"points": points}}
    else:
        if MISTAKE == "crash" or (MISTAKE == "rare_crash" and seed % 5 == 0):
            raise RuntimeError("the referee's own bug")
        if MISTAKE == "rare_hang" and seed % 5 == 0:
            time.sleep(60)
        if MISTAKE in LINES and seed % 5 == 0:
            print(LINES[MISTAKE])
            continue
        moves = [one for one in request["moves"] if not one.get("forfeit")]
        wrong = [one["seat"] for one in moves if one["move"] not in (1, 2, 3)]
        if wrong and MISTAKE != "free_trusting":
            answer = {"illegal": [{"seat": seat, "why": "say 1, 2 or 3"} for seat in wrong]}
        else:
            for one in moves:
                for seat in range(len(points)) if is_shared else [one["seat"]]:
                    points[seat] += one["move"]
            if MISTAKE != "free_nagging":
                playing = [one["seat"] for one in moves]
            rounds += 1
            notice = {"type": "said", "moves": [one["move"] for one in moves]}
            answer = {**step(), "tell": [{"seats": playing, "message": notice}]}
    if MISTAKE == "chatty":
        print("got", request["type"])
    if MISTAKE == "unflushed" and games == 0:
        sys.stdout = os.fdopen(1, "w", buffering=4096, closefd=False)
    print(json.dumps(answer))
