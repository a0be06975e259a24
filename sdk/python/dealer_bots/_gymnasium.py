"""Gymnasium's single and vector environments."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dealer_bots._play import AnyBot
from dealer_bots._tables import Observation, Tables

Info = dict[str, Any]
DEFAULT_OPPONENTS = ("builtin:random",)


class DealerEnv(gymnasium.Env[Observation, Any]):
    """One table. An episode is a game, and `info` has its `game` number, `seat` and `request`."""

    def __init__(
        self, game: str, against: Sequence[AnyBot] = DEFAULT_OPPONENTS, **options: Any
    ) -> None:
        self._tables = Tables(game, 1, against, True, **options)
        self.observation_space = self._tables.observation_space()
        self.action_space = self._tables.action_space()
        self._is_over = True

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._tables.reset(seed)
        observation, _, _, _, info = self._outcome()
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("no game is being played; call reset()")
        self._tables.native.step(operator.index(action))
        return self._outcome()

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask of the latest observation, under the name that maskable learners look for."""
        return self._tables.observe()["action_mask"].astype(bool)

    def close(self) -> None:
        self._tables.native.close()

    def _outcome(self) -> tuple[Observation, float, bool, bool, Info]:
        number, seat, rewards = self._tables.native.state()
        self._is_over = bool(rewards)
        info = {"game": number, "seat": seat, "request": self._tables.request()}
        return self._tables.observe(), rewards[seat] if rewards else 0.0, self._is_over, False, info


class DealerVectorEnv(VectorEnv[Any, Any, Any]):
    """Many tables in one call. The step after a game's end ignores its action, and begins the next."""

    def __init__(
        self,
        game: str,
        num_envs: int,
        against: Sequence[AnyBot] = DEFAULT_OPPONENTS,
        **options: Any,
    ) -> None:
        self._tables = Tables(game, num_envs, against, False, **options)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_observation_space = self._tables.observation_space()
        self.single_action_space = self._tables.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        if options and "reset_mask" in options:
            raise ValueError("these tables begin their next games by themselves")
        super().reset(seed=seed)
        self._tables.reset(seed)
        return self._observe(), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        whole = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        self._tables.native.step_all(whole.tobytes())
        rewards = np.frombuffer(self._tables.native.rewards(), np.float64)
        goes_on = np.isnan(rewards)
        rewards[goes_on] = 0
        return self._observe(), rewards, ~goes_on, np.zeros(self.num_envs, bool), {}

    def close_extras(self, **_options: Any) -> None:
        # Gymnasium also calls this for an environment whose settings were refused.
        if hasattr(self, "_tables"):
            self._tables.native.close()

    def _observe(self) -> Observation:
        return {key: it.reshape(self.num_envs, -1) for key, it in self._tables.observe().items()}
