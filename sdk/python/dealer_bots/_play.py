"""`play`, and its result."""

from __future__ import annotations

import copy
import functools
import html
import json
import os
import re
import weakref
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from typing import Any, Union

import dealer_sdk

from dealer_bots import _native
from dealer_bots._settings import settings

AnyBot = Union[str, "os.PathLike[str]", "dealer_sdk.Bot[Any, Any]"]
#: Makes the function that takes the lines of one seat, and gives its replies.
Starter = Callable[[], Callable[[bytes], Union[str, None]]]
#: By the id of each bot object, the seat at which it plays itself, for as long as that seat lasts.
Seated = MutableMapping[int, "_Seat"]
MAX_GAMES = 2**31 - 1


class Result:
    """The outcome of `play`. It prints as the command's table does."""

    def __init__(self, document: str, table: str) -> None:
        self.document: dict[str, Any] = json.loads(document)
        """All that `--format json` prints."""
        self.standings = Standings(self.document["standings"], table)
        """The rows of the standings, best first."""

    def __repr__(self) -> str:
        return self.standings.table

    def _repr_html_(self) -> str:
        return self.standings._repr_html_()


class Standings(list[dict[str, Any]]):
    """A list of rows, which Jupyter shows as a table."""

    def __init__(self, rows: list[dict[str, Any]], table: str) -> None:
        super().__init__(rows)
        self.table = table

    def _repr_html_(self) -> str:
        wanted = ("rank", "name", "games", "wins", "win_rate", "score", "points", "faults")
        keys = [key for key in wanted if any(row.get(key) is not None for row in self)]
        rows = [[f"<th>{key}</th>" for key in keys]]
        rows += [[f"<td>{html.escape(str(row.get(key)))}</td>" for key in keys] for row in self]
        return f"<table>{''.join('<tr>' + ''.join(cells) + '</tr>' for cells in rows)}</table>"


def play(
    bots: Sequence[AnyBot],
    games: int = 100,
    game: str | os.PathLike[str] = "deduction",
    *,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | str | None = None,
    max_rounds: int | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Result:
    """Plays `games` games at one table, as `dealer GAMES BOT…` does.

    A bot is a string as on the command line, or a bot object of `dealer_sdk`. An object has no time
    limit, and its exceptions reach you. `seats` repeats the last bot until the table is full, and
    `out` keeps the run in a folder.
    """
    if isinstance(bots, (str, os.PathLike)) or not bots:
        raise TypeError('give a list of bots, as in play([MyBot(), "builtin:naive"])')
    if not 1 <= games <= MAX_GAMES:
        raise ValueError(f"the number of games must be from 1 to {MAX_GAMES}")
    if seats is not None and seats < len(bots):
        raise ValueError(f"there are {len(bots)} bots for {seats} seats")
    specs, objects = native_bots([*bots, *[bots[-1]] * ((seats or 0) - len(bots))])
    folder = None if out is None else os.fspath(out)
    chosen = settings(game, rules, seed, max_rounds)
    return Result(*_native.play(chosen, specs, objects, games, folder))


def native_bots(
    bots: Sequence[AnyBot], may_change: bool = False
) -> tuple[list[str], dict[str, Starter]]:
    """The bots as the command line would name them, with an object wherever that says `human`.

    With `may_change`, the caller can change an object between games, as in self-play.
    """
    specs: list[str] = []
    objects: dict[str, Starter] = {}
    seated: Seated = weakref.WeakValueDictionary()
    for bot in bots:
        if isinstance(bot, (str, os.PathLike)):
            specs.append(os.fspath(bot))
            continue
        # This refuses what is no bot, before any game.
        dealer_sdk.Session(bot)
        name = re.sub(r"[^\w.-]", "_", bot.name or type(bot).__name__)
        name += f"-{len(specs) + 1}" if name in objects else ""
        objects[name] = functools.partial(_Seat, bot, seated, may_change)
        specs.append(f"{name}=human")
    return specs, objects


class _Seat:
    """Takes the lines of one seat, and gives the replies of a bot object.

    Each seat needs a bot of its own, so the object itself plays only if no other seat has it.
    """

    def __init__(self, bot: dealer_sdk.Bot[Any, Any], seated: Seated, may_change: bool) -> None:
        is_copy = seated.setdefault(id(bot), self) is not self
        self.bot, self.copies_for_each_game = bot, is_copy and may_change
        self.session = dealer_sdk.Session(_copy_of(bot) if is_copy else bot)

    def __call__(self, line: bytes) -> str | None:
        message = json.loads(line)
        if self.copies_for_each_game and message["type"] == "game_start":
            self.session = dealer_sdk.Session(_copy_of(self.bot))
        reply = self.session.receive(message)
        return None if reply is None else dealer_sdk._encode(reply).decode()


def _copy_of(bot: dealer_sdk.Bot[Any, Any]) -> dealer_sdk.Bot[Any, Any]:
    try:
        return copy.deepcopy(bot)
    except TypeError as error:
        raise ValueError(
            f"{type(bot).__name__} has several seats, but cannot be copied ({error}); "
            "keep that part outside the object"
        ) from error
