"""What students start from, and the one file that they hand in."""

import random

from referee import Othello


def choose_move(position: Othello, seconds_left: float) -> int:
    """Gives one of `position.legal()`. To look ahead, `play` moves on a `position.copy()`."""
    return random.choice(position.legal())
