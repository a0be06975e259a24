"""Times each environment in turn, with legal moves chosen at random."""

from __future__ import annotations

import importlib
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator

import dealer_bots as dealer
import numpy as np

ROUNDS, SECONDS = 5, 0.5
GAMES = ["deduction", "clue", "cluedo", "three-of-a-crime"]

#: Each yields the number of decisions that it has made since it last yielded.
Steps = Iterator[int]


def tic_tac_toe() -> Steps:
    env = importlib.import_module("pettingzoo.classic.tictactoe_v3").env()
    while True:
        env.reset()
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else random.choice(seen["action_mask"].nonzero()[0]))
            yield 1


def open_spiel() -> Steps:
    env = importlib.import_module("open_spiel.python.rl_environment").Environment("tic_tac_toe")
    while True:
        step = env.reset()
        while not step.last():
            seen = step.observations
            step = env.step([random.choice(seen["legal_actions"][seen["current_player"]])])
            yield 1


def single(game: str) -> Steps:
    env = dealer.make(game, against=["builtin:naive"])
    while True:
        (seen, _), is_over = env.reset(), False
        while not is_over:
            seen, _, is_over, _, _ = env.step(random.choice(seen["action_mask"].nonzero()[0]))
            yield 1


def vector(game: str, tables: int = 256, notebook: bool = False) -> Steps:
    """A step that only begins the next game is not counted."""
    envs = dealer.make_vec(game, tables, against=["builtin:naive"], notebook=notebook)
    rng, rows, was_over = np.random.default_rng(1), np.arange(tables), np.zeros(tables, bool)
    seen, _ = envs.reset()
    while True:
        # Drawing among the legal actions would take numpy longer than the step takes. So an action
        # is drawn among all, and the first legal one stands in for an illegal one.
        mask = seen["action_mask"]
        drawn = rng.integers(mask.shape[1], size=tables)
        decisions = tables - int(was_over.sum())
        seen, _, was_over, _, _ = envs.step(np.where(mask[rows, drawn], drawn, mask.argmax(1)))
        yield decisions


def rate(steps: Steps) -> float:
    began, count = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < SECONDS:
        count += next(steps)
    return count / seconds


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    work: dict[str, Steps] = {
        "PettingZoo's tic-tac-toe": tic_tac_toe(),
        "OpenSpiel's": open_spiel(),
    }
    kinds: dict[str, Callable[[str], Steps]] = {"256 tables": vector, "one table": single}
    work |= {f"{game}, {kind}": make(game) for kind, make in kinds.items() for game in GAMES}
    work["deduction, 4,096 tables"] = vector("deduction", 4096)
    work["deduction, 256 tables, notebook"] = vector("deduction", notebook=True)
    rounds = [[rate(steps) for steps in work.values()] for _ in range(ROUNDS)]
    print(f"{'Medians':36} {'Steps/s':>10} {'x PettingZoo':>13} {'x OpenSpiel':>12}")
    for place, name in enumerate(work):
        own = statistics.median(rates[place] for rates in rounds)
        zoo, spiel = (statistics.median(it[place] / it[base] for it in rounds) for base in (0, 1))
        print(f"{name:36} {own:10,.0f} {zoo:13.1f} {spiel:12.1f}")


if __name__ == "__main__":
    main()
