"""The first baseline: it turns over as many discs as it can."""

from referee import Othello


def choose_move(position: Othello, seconds_left: float) -> int:
    return max(position.legal(), key=lambda move: len(position.turned_by(move)))
