"""What the three kinds of environment share: the native tables, seen through numpy."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from dealer_bots import _native
from dealer_bots._play import AnyBot, native_bots
from dealer_bots._settings import settings

Observation = dict[str, NDArray[Any]]
Request = dict[str, Any]

_LARGEST = float(np.finfo(np.float32).max)


class Tables:
    def __init__(
        self,
        game: str,
        count: int,
        against: Sequence[AnyBot] | None,
        keeps_requests: bool,
        *,
        seats: int | None = None,
        rules: Mapping[str, Any] | None = None,
        seed: int | str | None = None,
        max_rounds: int | None = None,
        notebook: bool = False,
        encode: Callable[[Request], ArrayLike] | None = None,
    ) -> None:
        if count < 1:
            raise ValueError("there must be at least one table")
        if isinstance(against, str):
            against = [against]
        self.count, self.encode = count, encode
        self.native = _native.Tables(
            settings(game, rules, seed, max_rounds),
            count,
            seats,
            None if against is None else native_bots(against),
            notebook,
            keeps_requests or encode is not None,
        )
        self.seats, self.size, self.actions = self.native.sizes()
        if encode is not None:
            self.size = np.size(encode(self.request()))
        elif self.size == 0:
            self.native.close()
            raise ValueError(f"the requests of {game} have no `observation` list; pass encode=")

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            {
                "observation": spaces.Box(-_LARGEST, _LARGEST, (self.size,), np.float32),
                "action_mask": spaces.Box(0, 1, (self.actions,), np.int8),
            }
        )

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self.actions)

    def reset(self, seed: int | None) -> None:
        self.native.reset(None if seed is None else str(seed))

    def request(self, table: int = 0, seat: int | None = None) -> Request:
        request: Request = json.loads(self.native.request(table, seat) or "{}")
        return request

    def observe(self, seat: int | None = None) -> Observation:
        """The arrays of all tables, one after another."""
        numbers, mask = self.native.observe(seat)
        if self.encode is None:
            observation = np.frombuffer(numbers, np.float32)
        else:
            requests = (self.request(table, seat) for table in range(self.count))
            rows = [self.encode(it) if it else np.zeros(self.size) for it in requests]
            observation = np.array(rows, np.float32).reshape(self.count * self.size)
        return {"observation": observation, "action_mask": np.frombuffer(mask, np.int8)}
