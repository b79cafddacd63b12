"""Cleaning a grid as a game: walk through its readings, classify each one, and be rewarded."""

from collections.abc import Callable
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from scipy.spatial.distance import cdist

from wsnlab.data.rss import CELLS, CLASSES, GOOD, as_map, simulate_grids

NOTHING = -200.0  # dBm; stands in a state for a lost packet, or for no packet yet
Policy = Callable[[np.ndarray], np.ndarray]  # from states, walk x history, to an action a walk
LOOKBACKS = ("latest", "accepted", "nearest")


class Walk:
    """A walk along each row of `rss`. A state ends with the reading that is to be classified.

    `lookback` says which earlier readings fill the rest of the state: the "latest", the latest that
    were "accepted" as good, or the "nearest" on the grid among those already visited.
    """

    def __init__(self, rss: np.ndarray, history: int, lookback: str) -> None:
        if np.ndim(rss) != 2 or np.size(rss) == 0 or history < 1:
            raise ValueError("a walk needs readings as walk x step, and a history of at least 1")
        if lookback not in LOOKBACKS:
            raise ValueError(f"lookback is one of {', '.join(LOOKBACKS)}, not {lookback!r}")
        if lookback == "nearest" and (rss.shape[1] != CELLS or history > CELLS):
            raise ValueError(f"only a whole grid of {CELLS} readings has nearest cells")
        self.readings = np.full((len(rss), rss.shape[1] + 1), NOTHING, np.float32)
        self.readings[:, :-1] = np.clip(np.nan_to_num(rss, nan=NOTHING), NOTHING, 0)
        self.history, self.lookback, self.step = history, lookback, 0
        self.states = np.full((len(rss), history), NOTHING, np.float32)
        self.states[:, -1] = self.readings[:, 0]

    def advance(self, actions: np.ndarray) -> None:
        """Move on by one reading."""
        self.step += 1
        states = self.states.copy()  # the caller may still hold the old ones
        if self.lookback == "nearest":
            states[:, :-1] = self.readings[:, nearest_visited(self.history - 1)[self.step % CELLS]]
        else:
            kept = actions == GOOD if self.lookback == "accepted" else slice(None)
            states[kept, :-1] = self.states[kept, 1:]
        states[:, -1] = self.readings[:, self.step]
        self.states = states


@cache
def nearest_visited(count: int) -> np.ndarray:
    """For each step, the `count` earlier steps nearest on the grid, the nearest last; else -1."""
    steps = np.arange(CELLS)
    places = np.empty((CELLS, 2))
    places[as_map(steps).ravel()] = np.argwhere(as_map(steps) >= 0)
    distances = np.where(steps < steps[:, None], cdist(places, places), np.inf)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :count][:, ::-1]
    return np.where(nearest < steps[:, None], nearest, -1)


def play(
    policy: Policy, rss: np.ndarray, history: int, lookback: str = "latest"
) -> tuple[np.ndarray, np.ndarray]:
    """The states that `policy` meets, walk x step x history, and its actions, walk x step."""
    walk = Walk(rss, history, lookback)
    states, actions = [], []
    for _ in range(rss.shape[1]):
        states.append(walk.states)
        actions.append(policy(walk.states))
        walk.advance(actions[-1])
    return np.stack(states, axis=1), np.stack(actions, axis=1)


class RssGrids(VectorEnv):
    """Several grids played side by side. Each reset draws new ones. See `Walk` for the states."""

    metadata = {"autoreset_mode": AutoresetMode.DISABLED}

    def __init__(self, history: int = 3, lookback: str = "latest", num_envs: int = 40) -> None:
        self.history, self.lookback, self.num_envs = history, lookback, num_envs
        self.single_observation_space = Box(NOTHING, 0, (history,), np.float32)
        self.single_action_space = Discrete(len(CLASSES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.walk: Walk | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        """Start on new grids, and return the first states."""
        super().reset(seed=seed)
        self.grids = simulate_grids(self.num_envs, self.np_random)
        self.walk = Walk(self.grids.rss, self.history, self.lookback)
        return self.walk.states, {}

    def step(self, actions: np.ndarray) -> tuple[Any, Any, Any, Any, dict]:
        """Classify the current readings: +1 for the right class and -1 for a wrong one."""
        if self.walk is None or self.walk.step == CELLS:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode")
        rewards = np.where(actions == self.grids.labels[:, self.walk.step], 1.0, -1.0)
        self.walk.advance(actions)
        terminated = np.zeros(self.num_envs, bool)  # no action ends the game; the grid runs out
        truncated = np.full(self.num_envs, self.walk.step == CELLS)
        return self.walk.states, rewards, terminated, truncated, {}


class RssGrid(gymnasium.Env):
    """One grid at a time, as an ordinary Gymnasium environment."""

    def __init__(self, history: int = 3, lookback: str = "latest") -> None:
        self.game = RssGrids(history, lookback, num_envs=1)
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
