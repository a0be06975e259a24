"""Liar's dice: raises the count without a look at its dice, and challenges only absurd bids."""

from __future__ import annotations

import json
import sys


def bid(last: dict[str, int] | None, total: int) -> object:
    if last is None:
        return {"count": 1, "face": 1}
    return "liar" if 2 * last["count"] >= total else {**last, "count": last["count"] + 1}


for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "bid":
        move = bid(message["last"], message["total"])
        print(json.dumps({"id": message["id"], "move": move}), flush=True)
