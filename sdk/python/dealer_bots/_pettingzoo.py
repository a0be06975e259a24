"""PettingZoo's environment, in which every seat is the caller's."""

from __future__ import annotations

import operator
from typing import Any

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from dealer_bots._tables import Observation, Tables


class DealerAECEnv(AECEnv):  # type: ignore[misc]
    """The agents are `seat_0` and so on. All of them end together, when the game does."""

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__()
        if "against" in options:
            raise TypeError("in make_aec every seat is yours; to play `against` bots, use make")
        self._is_reset = False
        self._tables = Tables(game, 1, None, True, **options)
        self.metadata = {"name": str(game), "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self.possible_agents = [f"seat_{seat}" for seat in range(self._tables.seats)]
        self.observation_spaces = {
            it: self._tables.observation_space() for it in self.possible_agents
        }
        self.action_spaces = {it: self._tables.action_space() for it in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._tables.reset(seed)
        self._is_reset = True
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow()

    def last(self, observe: bool = True) -> Any:
        self._require_reset()
        return super().last(observe)

    def observe(self, agent: str) -> Observation:
        self._require_reset()
        observation = self._tables.observe(self.possible_agents.index(agent))
        if agent != self.agent_selection:
            observation["action_mask"].fill(0)
        return observation

    def step(self, action: Any) -> None:
        self._require_reset()
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._tables.native.step(operator.index(action))
        self._follow()

    def render(self) -> None:
        """There is nothing to draw; `dealer replay` shows a game."""

    def close(self) -> None:
        self._tables.native.close()

    def _require_reset(self) -> None:
        if not self._is_reset:
            raise ResetNeeded("no game is being played; call reset()")

    def _follow(self) -> None:
        number, seat, rewards = self._tables.native.state()
        self.agent_selection = self.possible_agents[seat]
        self.infos[self.agent_selection] = {"game": number, "request": self._tables.request()}
        self.terminations = dict.fromkeys(self.agents, bool(rewards))
        self.rewards = dict(zip(self.agents, rewards or [0.0] * len(self.agents)))
        self._accumulate_rewards()
