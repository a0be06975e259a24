"""Connect Four: makes or blocks the longest line that it can, and prefers the middle."""

import json
import random
import sys


def longest_line(board: list[list[int]], column: int, seat: int) -> int:
    """The length of the line that a disc of `seat` would make in `column`."""

    def run(across: int, up: int) -> int:
        x, y, length = column + across, len(board[column]) + up, 0
        while 0 <= x < len(board) and 0 <= y < len(board[x]) and board[x][y] == seat:
            x, y, length = x + across, y + up, length + 1
        return length

    return max(1 + run(x, y) + run(-x, -y) for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)))


def drop(board: list[list[int]], legal: list[int], seat: int) -> int:
    def worth(column: int) -> tuple[float, float]:
        own, theirs = (min(4, longest_line(board, column, who)) for who in (seat, 1 - seat))
        return max(own + 0.5, theirs), random.random() - abs(column - len(board) // 2)

    return max(legal, key=worth)


for text in sys.stdin:
    message = json.loads(text)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}), flush=True)
    elif message["type"] == "game_start":
        seat = message["seat"]
        random.seed(message["seed"])
    elif message["type"] == "drop":
        move = drop(message["board"], message["legal"], seat)
        print(json.dumps({"id": message["id"], "move": move}), flush=True)
