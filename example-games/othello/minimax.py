"""The second baseline: it looks two moves ahead, and values corners, which never turn over."""

from referee import EMPTY, Othello

#: The value of a corner, of the squares beside one, of the rest of an edge, and of any other square.
CORNER, BESIDE_CORNER, EDGE, INSIDE = 30, -8, 3, 1


def worth(square: int) -> int:
    from_edges = sorted(min(place, 7 - place) for place in divmod(square, 8))
    if from_edges[1] <= 1:
        return CORNER if from_edges == [0, 0] else BESIDE_CORNER
    return EDGE if from_edges[0] == 0 else INSIDE


WORTH = [worth(square) for square in range(64)]


def value(position: Othello, move: int, seat: int, depth: int) -> int:
    """How good the position after `move` is for `seat`, if both play their best."""
    after = position.copy()
    after.play(move)
    replies = after.legal() if depth > 1 else []
    if not replies:
        discs = ((owner, own) for owner, own in zip(after.board, WORTH) if owner != EMPTY)
        return sum(own if owner == seat else -own for owner, own in discs)
    best = max if after.seat == seat else min
    return best(value(after, reply, seat, depth - 1) for reply in replies)


def choose_move(position: Othello, seconds_left: float) -> int:
    depth = 2 if seconds_left > 1 else 1
    return max(position.legal(), key=lambda move: value(position, move, position.seat, depth))
