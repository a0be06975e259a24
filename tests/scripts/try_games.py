#!/usr/bin/env python3
"""Plays and replays every game of a library: try_games.py DEALER LIBRARY [GAMES]

LIBRARY is `openspiel`, `pettingzoo` or `kaggle`. Run it with the Python that has that library. It
prints a line for each game, and then the totals.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

#: Keeps the longest games short.
MAX_ROUNDS = 200
AT_ONCE = 4
RANDOM = "builtin:random"
BASELINE = """import kaggle_environments
agent = kaggle_environments.environments["{game}"]["agents"]["{baseline}"]
"""


def try_game(dealer: str, name: str, bots: list[str], games: int) -> tuple[str, str]:
    """Gives "plays", "refused" or "FAILS", and the reason."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder:
        play = [str(games), *bots, "--game", name]
        play += ["--max-rounds", str(MAX_ROUNDS), "--seed", "1", "--jobs", "1", "--out", folder]
        # Bridge takes long to score a deal, above all on a busy machine.
        play += ["--referee-timeout", "10m", "--timeout", "10m", "--startup-timeout", "10m"]
        for arguments in play, ["replay", folder, str(games)]:
            done = subprocess.run(
                [dealer, *arguments, "--format", "json"],
                capture_output=True,
                text=True,
                check=False,
                env={**os.environ, "PATH": search},
            )
            if "cannot be played: " in done.stderr and arguments is play:
                return "refused", done.stderr.strip().rpartition("cannot be played: ")[2]
            if done.returncode != 0 or json.loads(done.stdout).get("faults"):
                return "FAILS", done.stderr.strip()
    return "plays", ""


def open_spiel_games(_: Path) -> Iterator[tuple[str, list[str]]]:
    spiel = importlib.import_module("pyspiel")
    for kind in spiel.registered_games():
        seats = max(1, kind.min_num_players)
        if kind.default_loadable:
            seats = spiel.load_game(kind.short_name).num_players()
        yield kind.short_name, [RANDOM] * seats


def pettingzoo_games(_: Path) -> Iterator[tuple[str, list[str]]]:
    for file in sorted(folder_of("pettingzoo").glob("*/*_v[0-9]*.py")):
        seats = 2
        # The dealer will say why a game does not load.
        with contextlib.suppress(Exception):
            module = importlib.import_module(f"pettingzoo.{file.parent.name}.{file.stem}")
            seats = len(module.env().possible_agents)
        yield file.stem, [RANDOM] * seats


def kaggle_games(agents: Path) -> Iterator[tuple[str, list[str]]]:
    """Few of them list their legal moves, so each is played by one of its own baselines."""
    loaded = importlib.import_module("kaggle_environments").environments
    for file in sorted(folder_of("kaggle_environments").glob("envs/*/*.py")):
        name = file.stem
        if name != file.parent.name:
            continue
        if name not in loaded:
            yield name, [RANDOM] * 2
            continue
        baselines = list(loaded[name]["agents"])
        chosen = next((it for it in baselines if it.startswith("random")), baselines[0])
        agent = agents / f"{name}.py"
        agent.write_text(BASELINE.format(game=name, baseline=chosen))
        yield name, [f"kaggle:{agent}"] * max(2, min(loaded[name]["specification"]["agents"]))


def folder_of(package: str) -> Path:
    return Path(importlib.import_module(package).__path__[0])


def main(dealer: str, library: str, games: str = "2") -> int:
    listers = {
        "openspiel": open_spiel_games,
        "pettingzoo": pettingzoo_games,
        "kaggle": kaggle_games,
    }
    totals: Counter[str] = Counter()

    def try_one(game: tuple[str, list[str]]) -> tuple[str, str, str]:
        name, bots = game
        return name, *try_game(dealer, f"{library}:{name}", bots, int(games))

    with tempfile.TemporaryDirectory() as agents, ThreadPoolExecutor(AT_ONCE) as pool:
        for name, verdict, reason in pool.map(try_one, listers[library](Path(agents))):
            totals[verdict] += 1
            print(f"{verdict:8}{name:32}{reason}", flush=True)
    print(dict(totals))
    return int(totals["FAILS"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
