"""Referees the PettingZoo game that its argument names, such as `connect_four_v3`."""

from __future__ import annotations

import importlib
import inspect
import math
from pathlib import Path
from typing import Any

from dealer_referee import BadSettings, Request, Table
from library_games import (
    MAX_ARRAY_SIZE,
    LibraryGame,
    Unplayable,
    check_name,
    first_line,
    import_library,
    is_rule,
    serve,
)

#: The parameters that the dealer sets from the number of seats. The game may refuse a number.
SEAT_PARAMETERS = ("num_players", "players")
MOST_SEATS = 10
#: Parameters that begin with these words change only how a game is drawn.
DISPLAY_PARAMETERS = ("render", "screen")


def families() -> dict[str, str]:
    """The subpackage of each game, by the game's name."""
    library = import_library("pettingzoo", "PettingZoo", "'pettingzoo[classic]'")
    files = sorted(Path(library.__file__).parent.glob("*/*_v[0-9]*.py"))
    return {file.stem: file.parent.name for file in files}


class Zoo(LibraryGame):
    def __init__(self, name: str) -> None:
        known = families()
        check_name(name, known, "PettingZoo")
        self.numpy: Any = importlib.import_module("numpy")
        try:
            module = importlib.import_module(f"pettingzoo.{known[name]}.{name}")
            self.is_parallel = hasattr(module, "parallel_env")
            self.make = module.parallel_env if self.is_parallel else module.env
            env = self.make()
        except Exception as error:  # noqa: BLE001
            advice = f"it may need the packages of 'pettingzoo[{known[name]}]'"
            raise Unplayable(f"it does not load ({first_line(error)}); {advice}") from None
        parameters = inspect.signature(type(env.unwrapped).__init__).parameters
        self.defaults = {key: parameter.default for key, parameter in parameters.items()}
        self.seat_key = next((key for key in SEAT_PARAMETERS if key in parameters), None)
        count = len(env.possible_agents)
        self.seats = (count, MOST_SEATS if self.seat_key else count)
        self.summary = f"PettingZoo's {name}"
        self.actions = all_actions(env)
        # Hanabi hands its seed to C++ as an int. A longer one is harder to work out from a hand.
        self.seed_bits = 31 if name.startswith("hanabi") else 63
        self.has_text = "ansi" in env.metadata.get("render_modes", ())
        env.close()

    def rules(self) -> dict[str, Any]:
        return {
            key: value
            for key, value in self.defaults.items()
            if is_rule(value) and key != self.seat_key and not key.startswith(DISPLAY_PARAMETERS)
        }

    def play(self, table: Table) -> None:
        parameters = {key: it for key, it in table.rules.items() if it != self.defaults[key]}
        if self.seat_key:
            parameters[self.seat_key] = table.seats
        if self.has_text:
            parameters["render_mode"] = "ansi"
        self.numpy.random.seed(table.rng.getrandbits(32))
        try:
            env = self.make(**parameters)
            self.announce_actions(table, all_actions(env))
            first = env.reset(seed=table.rng.getrandbits(self.seed_bits))
        except Exception as error:  # noqa: BLE001
            raise BadSettings(first_line(error) or repr(error)) from None
        try:
            if len(env.possible_agents) != table.seats:
                raise BadSettings(f"these parameters are for {len(env.possible_agents)} seats")
            if self.is_parallel:
                self.play_together(table, env, *first)
            else:
                self.play_in_turns(table, env)
        finally:
            env.close()

    def play_in_turns(self, table: Table, env: Any) -> None:
        for agent in env.agent_iter():
            seen, _, has_ended, is_cut_short, info = env.last()
            if has_ended or is_cut_short:
                env.step(None)
                continue
            moves = self.ask(table, env, [agent], {agent: seen}, {agent: info})
            env.step(moves[agent])
            self.score(table, env, moves, env.rewards)

    def play_together(self, table: Table, env: Any, seen: Any, infos: Any) -> None:
        while env.agents:
            moves = self.ask(table, env, env.agents, seen, infos)
            seen, rewards, _, _, infos = env.step(moves)
            self.score(table, env, moves, rewards)

    def ask(
        self, table: Table, env: Any, agents: list[str], seen: Any, infos: Any
    ) -> dict[str, int]:
        requests = {
            env.possible_agents.index(agent): self.request(env, agent, seen[agent], infos[agent])
            for agent in agents
        }
        return {env.possible_agents[seat]: it for seat, it in table.ask_together(requests).items()}

    def request(self, env: Any, agent: str, seen: Any, info: dict[str, Any]) -> Request:
        # The rest of `info` is not sent, since a game may put anything there.
        mask = info.get("action_mask")
        if isinstance(seen, dict):
            seen, mask = seen["observation"], seen.get("action_mask", mask)
        legal = (
            range(env.action_space(agent).n)
            if mask is None
            else self.numpy.flatnonzero(mask).tolist()
        )
        numbers = self.numpy.atleast_1d(seen)
        if numbers.dtype == bool:
            numbers = numbers.astype(int)
        return Request("act", legal=legal, agent=agent, observation=numbers.tolist())

    def score(self, table: Table, env: Any, moves: dict[str, int], rewards: dict[str, Any]) -> None:
        for agent, reward in rewards.items():
            table.points[env.possible_agents.index(agent)] += float(reward)
        played = ", ".join(f"{agent} plays {move}" for agent, move in moves.items())
        table.show(str(env.render()) if self.has_text else f"{played}. Points: {table.points}")


def all_actions(env: Any) -> range:
    """Enough numbers for every agent's actions. It also refuses spaces that cannot be sent."""
    spaces = importlib.import_module("gymnasium.spaces")
    for agent in env.possible_agents:
        moves, seen = env.action_space(agent), env.observation_space(agent)
        if not isinstance(moves, spaces.Discrete):
            raise Unplayable("its actions are continuous, so the legal ones cannot be listed")
        shape = (seen["observation"] if isinstance(seen, spaces.Dict) else seen).shape
        if shape is None or math.prod(shape) > MAX_ARRAY_SIZE:
            raise Unplayable(f"its observation is not an array of at most {MAX_ARRAY_SIZE} numbers")
    return range(max(env.action_space(agent).n for agent in env.possible_agents))


if __name__ == "__main__":
    serve("pettingzoo", Zoo)
