"""Liar's dice: makes the bid that is likeliest to be true, or challenges if that is the safer bet."""

from __future__ import annotations

import json
import math
import sys


def bid(last: dict[str, int] | None, total: int, dice: list[int]) -> object:
    unseen = total - len(dice)

    def chance(claim: tuple[int, int]) -> float:
        needed = range(max(0, claim[0] - dice.count(claim[1])), unseen + 1)
        ways = sum(math.comb(unseen, hits) * 5 ** (unseen - hits) for hits in needed)
        return float(ways / 6**unseen)

    floor = (last["count"], last["face"]) if last else (0, 0)
    claims = [(count, face) for count in range(1, total + 1) for face in range(1, 7)]
    best = max((claim for claim in claims if claim > floor), key=chance, default=None)
    if best is None or (last and 1 - chance(floor) > chance(best)):
        return "liar"
    return {"count": best[0], "face": best[1]}


for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "game_start":
        dice = message["dice"]
    elif message["type"] == "bid":
        move = bid(message["last"], message["total"], dice)
        print(json.dumps({"id": message["id"], "move": move}), flush=True)
