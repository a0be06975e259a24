"""Connect Four: drops its disc anywhere."""

import json
import random
import sys

for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "game_start":
        random.seed(message["seed"])
    elif message["type"] == "drop":
        print(
            json.dumps({"id": message["id"], "move": random.choice(message["legal"])}), flush=True
        )
