"""What the referees of other libraries' games share."""

from __future__ import annotations

import difflib
import importlib
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any

from dealer_referee import Table, _refuse, run

#: The most actions, and the most numbers in an observation. More would slow every run.
MAX_ARRAY_SIZE = 20_000
PIP = f"{sys.executable} -m pip install"


class Unplayable(Exception):
    """Says why the dealer cannot referee a game."""


class LibraryGame:
    """A subclass is made from a game's name, and raises `Unplayable` if it cannot be played."""

    seats: tuple[int, int]
    summary: str = ""
    #: The moves under the default rules, if they can be listed.
    actions: Sequence[Any] | None = None

    def rules(self) -> dict[str, Any]:
        """The default of each parameter that `--rule` can set."""
        raise NotImplementedError

    def play(self, table: Table) -> None:
        raise NotImplementedError

    def announce_actions(self, table: Table, actions: Sequence[Any] | None) -> None:
        """Tells the seats of this game's moves, if its rules have changed them."""
        if self.actions is not None and actions is not None and actions != self.actions:
            for seat in range(table.seats):
                table.start(seat, actions=actions)


def import_library(module: str, title: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Unplayable(f"{title} is not installed ({error}); run: {PIP} {package}") from None


def check_name(name: str, names: Collection[str], title: str) -> None:
    if name not in names:
        likely = difflib.get_close_matches(name, names, 1)
        advice = f"did you mean {likely[0]}?" if likely else f"choose from {', '.join(names)}"
        raise Unplayable(f"{title} has no such game; {advice}")


def is_rule(default: Any) -> bool:
    return isinstance(default, (bool, int, float, str))


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]


def serve(prefix: str, load: Callable[[str], LibraryGame]) -> None:
    """Referees the game that the program's argument names."""
    name = f"{prefix}:{sys.argv[1]}"
    try:
        game = load(sys.argv[1])
    except Unplayable as error:
        return _refuse(f"{name} cannot be played: {error}")
    run(
        game.play,
        name=name,
        seats=game.seats,
        summary=game.summary,
        rules=game.rules(),
        actions=game.actions,
    )
