"""What the three kinds of environment share: the native tables, seen through numpy."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dealer_sdk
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
        against: Sequence[AnyBot] | AnyBot | None,
        keeps_requests: bool,
        *,
        seats: int | None = None,
        rules: Mapping[str, Any] | None = None,
        seed: int | str | None = None,
        max_rounds: int | None = None,
        notebook: bool = False,
        encode: Callable[[Request], ArrayLike] | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise TypeError(
                f"an environment has no option `{next(iter(unknown))}`; there are against, seats, "
                "rules, seed, max_rounds, notebook and encode"
            )
        if seats is not None and seats < 1:
            raise ValueError("there must be at least one seat")
        if count < 1:
            raise ValueError("there must be at least one table")
        if isinstance(against, (str, os.PathLike, dealer_sdk.Bot)):
            against = [against]
        self.count, self.encode, self._thread = count, encode, threading.get_ident()
        self._native = _native.Tables(
            settings(game, rules, seed, max_rounds),
            count,
            seats,
            None if against is None else native_bots(against, may_change=True),
            notebook,
            keeps_requests or encode is not None,
        )
        self.seats, self.size, self.actions = self.native.sizes()
        if encode is not None:
            self.size = _encoded(encode, self.request()).size
        elif self.size == 0:
            self.native.close()
            raise ValueError(f"the requests of {game} have no `observation` list; pass encode=")

    @property
    def native(self) -> _native.Tables:
        if threading.get_ident() != self._thread:
            raise RuntimeError(
                "an environment works only in the thread that made it; make one here"
            )
        return self._native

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
            nothing = np.zeros(self.size, np.float32)
            rows = [_encoded(self.encode, it) if it else nothing for it in requests]
            if sizes := {row.size for row in rows} - {self.size}:
                raise ValueError(f"`encode` gave {sizes.pop()} numbers, but {self.size} before")
            observation = np.concatenate(rows)
        return {"observation": observation, "action_mask": np.frombuffer(mask, np.int8)}


def _encoded(encode: Callable[[Request], ArrayLike], request: Request) -> NDArray[np.float32]:
    numbers = np.asarray(encode(request), np.float32).ravel()
    # This is what numpy makes of None.
    if np.isnan(numbers).any():
        raise ValueError("`encode` gave None or NaN; it must return a list of numbers")
    return numbers
