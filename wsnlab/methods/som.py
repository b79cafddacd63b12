"""Kohonen's self-organising map: a square grid of nodes that spreads itself over the data."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from wsnlab.methods.kmeans import squared_distances

FINAL_ROWS_A_NODE = 20
FINAL_WIDTH = 0.5  # in grid steps
CHUNK = 256  # rows compared with the nodes at a time, so that the distances stay in the cache


def nearest(nodes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The index of each row's nearest node, by Euclidean distance."""
    # With no offset left, single precision is enough.
    nodes, rows = ((points - nodes[0]).astype(np.float32) for points in (nodes, rows))
    chunks = [rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK)]
    return np.concatenate([squared_distances(chunk, nodes).argmin(axis=1) for chunk in chunks])


def batch_update(nodes: np.ndarray, rows: np.ndarray, width: float) -> np.ndarray:
    """Move each node to a mean of the rows, in which those won close by on the grid count most."""
    side = math.isqrt(len(nodes))
    winners = nearest(nodes, rows)
    # For each node: how many rows it won, then their sum in each input.
    totals = np.array([np.bincount(winners, column, len(nodes)) for column in [None, *rows.T]])
    steps = np.arange(side, dtype=float)
    pull = np.exp((steps - steps[:, None]) ** 2 / (-2 * width**2)) + 1e-12  # never quite 0
    # A Gaussian blur of the grid is one blur down its columns and one along its rows.
    blurred = (pull @ totals.reshape(-1, side, side) @ pull).reshape(totals.shape)
    return (blurred[1:] / blurred[0]).T


def flat_sheet(rows: np.ndarray, side: int) -> np.ndarray:
    """A grid laid along the rows' first two principal components. A random start can twist."""
    centre = rows.mean(axis=0)
    centred = rows - centre
    variances, directions = np.linalg.eigh(centred.T @ centred / len(rows))
    axes = (directions * np.sqrt(variances.clip(0))).T[-2:]
    places = np.linspace(-1, 1, side)[np.indices((side, side)).reshape(2, -1).T]
    return centre + places[:, : len(axes)] @ axes


class SelfOrganisingMap:
    """A `side` x `side` map. Standardise its inputs first: it compares them by distance.

    Attributes:
        nodes: After `fit`, a row a node; node `i * side + j` is at place (i, j) of the grid.
    """

    def __init__(self, side: int = 8, rounds: int = 12, seed: int = 0) -> None:
        if side < 1 or rounds < 1:
            raise ValueError("a map needs a side of at least 1, and at least 1 round")
        self.side, self.rounds, self.seed = side, rounds, seed

    def learn(self, rows: ArrayLike) -> Iterator[np.ndarray]:
        """The nodes at the start and after each round, as the neighbourhood narrows."""
        rows = _checked(rows)
        rng = np.random.default_rng(self.seed)
        nodes = flat_sheet(rows.take(rng.integers(len(rows), size=500), 0), self.side)
        yield nodes
        for left in (np.arange(self.rounds)[::-1] / self.rounds).tolist():
            # Bending the sheet takes few rows; placing each node well, at the end, takes more.
            size = int(len(nodes) * FINAL_ROWS_A_NODE ** ((1 - left) ** 3))
            width = FINAL_WIDTH * max(self.side / 2, 1) ** left
            nodes = batch_update(nodes, rows.take(rng.integers(len(rows), size=size), 0), width)
            yield nodes

    def fit(self, rows: ArrayLike) -> "SelfOrganisingMap":
        """Learn the nodes from `rows`, which is examples x inputs."""
        *_, self.nodes = self.learn(rows)
        return self

    def predict(self, rows: ArrayLike) -> np.ndarray:
        """Quantise: the index of each row's nearest node."""
        rows = _checked(rows)
        if rows.shape[1] != self.nodes.shape[1]:
            raise ValueError(f"the map has {self.nodes.shape[1]} inputs, not {rows.shape[1]}")
        return nearest(self.nodes, rows)


def quantisation_error(nodes: np.ndarray, rows: np.ndarray) -> float:
    """The mean distance from a row to its nearest node."""
    return float(np.linalg.norm(rows - nodes[nearest(nodes, rows)], axis=1).mean())


def _checked(rows: ArrayLike) -> np.ndarray:
    rows = np.asarray(rows, float)
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(f"expected a table of examples x inputs, not the shape {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError("the map cannot place a row with a missing or infinite value")
    return rows
