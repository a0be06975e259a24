#!/usr/bin/env python3
"""Plays and replays every game that OpenSpiel registers: try_open_spiel.py DEALER [GAMES]

Run it with the Python that has `open_spiel`. It prints a line for each game, and then the totals.
"""

from __future__ import annotations

import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

#: Keeps the longest games short.
MAX_ROUNDS = 200
AT_ONCE = 4


def try_game(dealer: str, name: str, seats: int, games: int) -> tuple[str, str]:
    """Gives "plays", "refused" or "FAILS", and the reason."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder:
        play = [str(games), *["builtin:random"] * seats, "--game", f"openspiel:{name}"]
        play += ["--max-rounds", str(MAX_ROUNDS), "--seed", "1", "--jobs", "1", "--out", folder]
        # Bridge takes long to score a deal, above all on a busy machine.
        play += ["--referee-timeout", "10m"]
        for arguments in play, ["replay", folder, str(games)]:
            done = subprocess.run(
                [dealer, *arguments, "--format", "json"],
                capture_output=True,
                text=True,
                check=False,
                env={**os.environ, "PATH": search},
            )
            if done.returncode == 2 and arguments is play:
                return "refused", done.stderr.strip().rpartition("cannot be played: ")[2]
            if done.returncode != 0 or json.loads(done.stdout).get("faults"):
                return "FAILS", done.stderr.strip()
    return "plays", ""


def main(dealer: str, games: str = "2") -> int:
    spiel = importlib.import_module("pyspiel")
    totals: Counter[str] = Counter()

    def try_kind(kind: Any) -> tuple[str, str, str]:
        seats = max(1, kind.min_num_players)
        if kind.default_loadable:
            seats = spiel.load_game(kind.short_name).num_players()
        return kind.short_name, *try_game(dealer, kind.short_name, seats, int(games))

    with ThreadPoolExecutor(AT_ONCE) as pool:
        for name, verdict, reason in pool.map(try_kind, spiel.registered_games()):
            totals[verdict] += 1
            print(f"{verdict:8}{name:32}{reason}", flush=True)
    print(dict(totals))
    return int(totals["FAILS"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
