"""Walk through readings one at a time, and show a policy each one with a few earlier ones."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.spatial.distance import cdist

from wsnlab.data.rss import CELLS, GOOD, as_map
from wsnlab.methods.q_networks import NOTHING

Policy = Callable[[np.ndarray], np.ndarray]  # from states, walk x history, to an action a walk
RECALLS = ("latest", "accepted", "nearest")


class Walk:
    """A walk along each row of `rss`. A state ends with the reading that is to be named.

    `recall` says which earlier readings fill the rest of the state: the "latest", the latest that
    were "accepted" as good, or the "nearest" on the grid among those already visited.
    """

    def __init__(self, rss: np.ndarray, history: int, recall: str) -> None:
        if np.ndim(rss) != 2 or np.size(rss) == 0 or history < 1:
            raise ValueError("a walk needs readings as walk x step, and a history of at least 1")
        if recall not in RECALLS:
            raise ValueError(f"recall is one of {', '.join(RECALLS)}, not {recall!r}")
        if recall == "nearest" and (rss.shape[1] != CELLS or history > CELLS):
            raise ValueError(f"only a whole grid of {CELLS} readings has nearest cells")
        self.readings = np.full((len(rss), rss.shape[1] + 1), NOTHING, np.float32)
        self.readings[:, :-1] = np.clip(np.nan_to_num(rss, nan=NOTHING), NOTHING, 0)
        self.history, self.recall, self.step = history, recall, 0
        self.states = np.full((len(rss), history), NOTHING, np.float32)
        self.states[:, -1] = self.readings[:, 0]

    def advance(self, actions: np.ndarray) -> None:
        """Move on by one reading."""
        self.step += 1
        states = self.states.copy()  # the caller may still hold the old ones
        if self.recall == "nearest":
            states[:, :-1] = self.readings[:, nearest_visited(self.history - 1)[self.step % CELLS]]
        else:
            kept = actions == GOOD if self.recall == "accepted" else slice(None)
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
    policy: Policy, rss: np.ndarray, history: int, recall: str = "latest"
) -> tuple[np.ndarray, np.ndarray]:
    """The states that `policy` meets, walk x step x history, and its actions, walk x step."""
    walk = Walk(rss, history, recall)
    states, actions = [], []
    for _ in range(rss.shape[1]):
        states.append(walk.states)
        actions.append(policy(walk.states))
        walk.advance(actions[-1])
    return np.stack(states, axis=1), np.stack(actions, axis=1)
