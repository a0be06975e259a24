"""The prisoner's dilemma: always cooperates."""

import json
import sys

for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "choose":
        print(json.dumps({"id": message["id"], "move": "cooperate"}), flush=True)
