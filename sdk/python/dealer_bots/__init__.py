"""Play and train in the dealer's games from Python, with the rules and bots that mark the work.

    import dealer_bots as dealer

    print(dealer.play([MyBot(), "builtin:master"], games=200, game="clue"))
    env = dealer.make("deduction", seats=3, against=["builtin:logic"])

A game is anything that `--game` takes. Wrong settings raise `ValueError`, and a referee or a host that
fails raises `DealerError`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dealer_bots._native import DealerError
from dealer_bots._play import Result, play

if TYPE_CHECKING:
    from dealer_bots._gymnasium import DealerEnv, DealerVectorEnv
    from dealer_bots._pettingzoo import DealerAECEnv

__all__ = ["DealerError", "Result", "make", "make_aec", "make_vec", "play"]

# Gymnasium and PettingZoo are optional, so each is imported only when it is needed.


def make(game: str = "deduction", **options: Any) -> DealerEnv:
    """A `gymnasium.Env` in which you play one side.

    `against` lists the bots from which each game's opponents are drawn. `seats`, `rules`, `seed` and
    `max_rounds` follow the command's options. `notebook=True` adds the exact chances to the
    observation, and `encode=` is a function that makes the observation from a request.
    """
    _require("gymnasium")
    from dealer_bots._gymnasium import DealerEnv

    return DealerEnv(game, **options)


def make_vec(game: str = "deduction", num_envs: int = 1, **options: Any) -> DealerVectorEnv:
    """A `gymnasium.vector.VectorEnv` of `num_envs` tables, with the options of `make`."""
    _require("gymnasium")
    from dealer_bots._gymnasium import DealerVectorEnv

    return DealerVectorEnv(game, num_envs, **options)


def make_aec(game: str = "deduction", **options: Any) -> DealerAECEnv:
    """A `pettingzoo.AECEnv` in which every seat is yours, with the options of `make` but `against`."""
    _require("pettingzoo")
    from dealer_bots._pettingzoo import DealerAECEnv

    return DealerAECEnv(game, **options)


def _require(package: str) -> None:
    try:
        __import__(package)
    except ImportError as error:
        raise ImportError(f"this needs {package}; run: pip install {package}") from error
