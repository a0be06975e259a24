"""A bot for a game that has its own referee. `dealer --verbose` shows the messages."""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]


def choose_move(request: Message, start: Message, notices: list[Message]) -> Any:
    """It is your turn. `start` is this game's `game_start`, and `notices` all that came since."""
    # YOUR IDEAS GO HERE. For now it makes any legal move. print() shows with --verbose.
    if "legal" not in request:
        sys.exit("this request lists no legal moves, so choose_move() must make one up")
    return random.choice(request["legal"])


def main() -> None:
    """Talks to the dealer. You need not change this."""
    replies, sys.stdout = sys.stdout, sys.stderr
    start: Message = {}
    notices: list[Message] = []
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "game_start":
            start, notices = message, []
            random.seed(message["seed"])
        elif "id" not in message:
            notices.append(message)
        else:
            reply = {"id": message["id"]}
            if message["type"] == "hello":
                reply["games"] = ["*"]
            else:
                reply["move"] = choose_move(message, start, notices)
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
