"""The prisoner's dilemma: defects until it is punished, and from then on plays tit for tat."""

import json
import sys


def choose(theirs: list[str]) -> str:
    if "defect" not in theirs:
        return "defect"
    makes_peace = len(theirs) - theirs.index("defect") <= 2
    return "cooperate" if makes_peace else theirs[-1]


for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "choose":
        print(json.dumps({"id": message["id"], "move": choose(message["theirs"])}), flush=True)
