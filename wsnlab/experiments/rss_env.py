"""Cleaning a grid as a game: walk through its readings, name each one, and be rewarded."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from wsnlab.data.rss import CELLS, CLASSES, simulate_grids
from wsnlab.experiments.rss_walk import Walk
from wsnlab.methods.q_networks import NOTHING


class RssGrids(VectorEnv):
    """Several grids played side by side. Each reset draws new ones. See `Walk` for the states."""

    metadata = {"autoreset_mode": AutoresetMode.DISABLED}

    def __init__(self, history: int = 3, recall: str = "latest", num_envs: int = 40) -> None:
        self.history, self.recall, self.num_envs = history, recall, num_envs
        self.single_observation_space = Box(NOTHING, 0, (history,), np.float32)
        self.single_action_space = Discrete(len(CLASSES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.walk: Walk | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        """Start on new grids, and return the first states."""
        super().reset(seed=seed)
        self.grids = simulate_grids(self.num_envs, self.np_random)
        self.walk = Walk(self.grids.rss, self.history, self.recall)
        return self.walk.states, {}

    def step(self, actions: np.ndarray) -> tuple[Any, Any, Any, Any, dict]:
        """Name the current readings: +1 for the right name and -1 for a wrong one."""
        if self.walk is None or self.walk.step == CELLS:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode")
        rewards = np.where(actions == self.grids.labels[:, self.walk.step], 1.0, -1.0)
        self.walk.advance(actions)
        terminated = np.zeros(self.num_envs, bool)  # no action ends the game; the grid runs out
        truncated = np.full(self.num_envs, self.walk.step == CELLS)
        return self.walk.states, rewards, terminated, truncated, {}


class RssGrid(gymnasium.Env):
    """One grid at a time, as an ordinary Gymnasium environment."""

    def __init__(self, history: int = 3, recall: str = "latest") -> None:
        self.game = RssGrids(history, recall, num_envs=1)
        self.observation_space = self.game.single_observation_space
        self.action_space = self.game.single_action_space

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        """Start on a new grid, and return the first state."""
        super().reset(seed=seed)
        self.game.np_random = self.np_random
        return self.game.reset()[0][0], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        """The next state, the reward, and whether the episode has terminated or run out."""
        if not self.action_space.contains(action):
            raise ValueError(f"an action is 0 (good), 1 (empty) or 2 (garbage), not {action!r}")
        states, rewards, terminated, truncated, info = self.game.step(np.array([action]))
        return states[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info
