"""Referees the game of kaggle-environments that its argument names, such as `connectx`."""

from __future__ import annotations

import contextlib
import importlib
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dealer_referee import BadSettings, Request, Table
from library_games import (
    PIP,
    LibraryGame,
    Unplayable,
    check_name,
    first_line,
    import_library,
    is_rule,
    serve,
)

#: These come from the game's seed. No seat is sent them, since they foretell all chance.
SEED_PARAMETERS = ("seed", "randomSeed")
#: The dealer's clocks take the place of these.
CLOCK_PARAMETERS = ("actTimeout", "agentTimeout", "runTimeout", "timeout")
#: The games whose action is a number below one of their parameters.
ACTION_COUNTS = {"connectx": "columns", "mab": "banditCount", "rps": "signs"}
#: The modules without which a game would load, and then be empty.
ENGINES = {"lux_ai_s3": "luxai_s3.wrappers"}
#: These are enough for most games, and the library's whole list is very large.
DEPENDENCIES = "jsonschema requests numpy gymnasium"
REFUSED = {
    "cabt": "its native engine draws its own chance and takes no seed, so it cannot be repeated",
}


class Kaggle(LibraryGame):
    def __init__(self, name: str) -> None:
        self.name = name
        self.library = import_library(
            "kaggle_environments",
            "Kaggle's library",
            f"--no-deps kaggle-environments && {PIP} {DEPENDENCIES}",
        )
        if name.startswith("open_spiel"):
            raise Unplayable("it is one of OpenSpiel's games; name it as openspiel:NAME")
        folders = (Path(self.library.__file__).parent / "envs").iterdir()
        check_name(
            name,
            sorted(it.name for it in folders if (it / f"{it.name}.py").exists()),
            "Kaggle's library",
        )
        if name in REFUSED:
            raise Unplayable(REFUSED[name])
        try:
            # The library hides why a game did not load, so its module is imported again.
            self.module: Any = importlib.import_module(f"kaggle_environments.envs.{name}.{name}")
            if name in ENGINES:
                importlib.import_module(ENGINES[name])
            env = self.library.make(name)
        except Exception as error:  # noqa: BLE001
            raise Unplayable(f"it does not load: {first_line(error)}") from None
        self.specification = env.specification
        self.defaults = {
            key: it.get("default") for key, it in env.specification.configuration.items()
        }
        self.seats = (min(env.specification.agents), max(env.specification.agents))
        self.summary = env.specification.title
        self.actions = self.all_actions(env)
        problem, default = self.read_action(None)
        self.example = None if problem else default

    def rules(self) -> dict[str, Any]:
        fixed = SEED_PARAMETERS + CLOCK_PARAMETERS
        return {key: it for key, it in self.defaults.items() if is_rule(it) and key not in fixed}

    def all_actions(self, env: Any) -> Sequence[Any] | None:
        if self.name in ACTION_COUNTS:
            return range(env.configuration[ACTION_COUNTS[self.name]])
        listed: list[Any] | None = self.specification.action.get("enum")
        return listed

    def begin(self, table: Table) -> Any:
        # Games draw from a seed in their configuration, from numpy, or from `random`, which `run`
        # has seeded.
        seeds = {
            key: table.rng.randrange(1, 2**31) for key in SEED_PARAMETERS if key in self.defaults
        }
        importlib.import_module("numpy").random.seed(table.rng.getrandbits(32))
        if isinstance(getattr(self.module, "random", None), random.Random):
            # The bandits of `mab` have a generator that takes no seed.
            self.module.random = table.rng
        changed = {key: it for key, it in table.rules.items() if it != self.defaults[key]}
        try:
            env = self.library.make(self.name, {**changed, **seeds})
            env.reset(table.seats)
        except Exception as error:  # noqa: BLE001
            raise BadSettings(first_line(error)) from None
        return env

    def play(self, table: Table) -> None:
        env = self.begin(table)
        table.max_rounds = env.configuration.episodeSteps
        self.announce_actions(table, self.all_actions(env))
        configuration = {
            key: None if key in SEED_PARAMETERS else it for key, it in env.configuration.items()
        }
        for seat in range(table.seats):
            table.start(seat, configuration=configuration, default_action=self.example)
        board = ""
        while True:
            table.points = points(env)
            # A picture that cannot be drawn is no reason to give up the game.
            with contextlib.suppress(Exception):
                board = str(env.render(mode="ansi"))
                table.show(board)
            if env.done:
                return
            asked = [seat for seat, own in enumerate(env.state) if own.status == "ACTIVE"]
            if self.name == "connectx":
                # This game has no secrets, so a person may see the spectators' board.
                table.show_to(asked[0], board)
            step(env, table.ask_together({seat: self.request(env, seat) for seat in asked}))

    def read_action(self, move: Any) -> tuple[str | None, Any]:
        """What the game's schema has against a move, and the move with its defaults filled in."""
        problem, action = self.library.utils.process_schema(self.specification.action, move)
        return problem and problem.partition("\n")[0][:200], action

    def request(self, env: Any, seat: int) -> Request:
        # This private method is what Kaggle's own runner calls. `env.state[seat]` lacks the shared
        # fields, and has the hidden ones.
        seen = env._Environment__get_shared_state(seat).observation
        legal = self.all_actions(env)
        if self.name == "connectx":
            legal = [column for column in legal or () if seen["board"][column] == 0]
        fields = {"observation": seen}
        if legal is None and self.example is not None:
            # Starters and builtin:random can play only a listed move or an example.
            fields["examples"] = [self.example]
        return Request("act", legal=legal, check=lambda move: self.read_action(move)[0], **fields)


def step(env: Any, moves: dict[int, Any]) -> None:
    """Kaggle takes an exception in place of the move of an agent that has failed.

    A game's code may also crash on a move that fits its schema. That must cost the seat that made it
    the game, or a bot could void every game that it is losing.
    """
    gone = {seat for seat, move in moves.items() if move is None}

    def step_without(failed: set[int]) -> None:
        env.step(
            [
                RuntimeError() if seat in failed else moves.get(seat)
                for seat in range(len(env.state))
            ]
        )

    for suspects in [set(), *({seat} for seat in moves)]:
        with contextlib.suppress(Exception):
            return step_without(gone | suspects)
    step_without(set(moves))


def points(env: Any) -> list[float]:
    """An agent that has failed has no reward, and comes after all the others."""
    rewards = [own.reward for own in env.state]
    last = min([0, *(reward for reward in rewards if reward is not None)]) - 1
    return [last if reward is None else reward for reward in rewards]


if __name__ == "__main__":
    serve("kaggle", Kaggle)
