"""Which sensors can vouch for each other: those whose readings rise and fall together."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wsnlab.cleaning.estimate import FEWEST
from wsnlab.cleaning.scale import spread
from wsnlab.graph import nearest_neighbours
from wsnlab.network import Network

MOST = 10  # neighbours a sensor
LAGS = (1, 4, 16, 64, 256)  # rounding and noise can hide a likeness at the shortest ones
SAMPLE = 3000  # changes a lag: plenty for a correlation
BLOCK = 256  # sensors at a time, so that memory does not grow with the square of their number


class Changes(NamedTuple):
    """A sample of changes over one lag, a column a sensor.

    `scores` are the changes, centred, with large ones tamed, and 0 where not `present`. `sizes`
    are their spreads. Changes that overlap in time are worth only the share `fresh` of others.
    """

    scores: np.ndarray
    present: np.ndarray
    sizes: np.ndarray
    fresh: float


def related(values: np.ndarray, positions: pd.DataFrame | None = None) -> list[np.ndarray]:
    """Each sensor's neighbours as column numbers, the most alike first; none for a lone sensor.

    A neighbour's changes must correlate with the sensor's beyond chance and be of a similar size,
    which keeps other quantities out. Where positions are known, it must also be among the nearest.
    """
    steps, count = values.shape
    samples = [_changes(values, lag) for lag in LAGS if steps >= FEWEST * lag + 1]
    nearest = None
    if positions is not None and count > 3 * MOST:
        places = Network(pd.DataFrame(0.0, [0], positions.index), positions)
        nearest = nearest_neighbours(places, 3 * MOST)
    neighbours = []
    for block in np.array_split(np.arange(count), 1 + count // BLOCK):
        likeness, linked = np.zeros((len(block), count)), np.zeros((len(block), count), bool)
        for changes in samples:
            alike, links = _compare(changes, block)
            likeness += alike
            linked |= links
        for sensor, alike, links in zip(block, likeness, linked, strict=True):
            others = np.delete(np.arange(count), sensor) if nearest is None else nearest[sensor]
            others = others[links[others]]
            neighbours.append(others[np.argsort(-alike[others], kind="stable")[:MOST]])
    return neighbours


def families(neighbours: list[np.ndarray]) -> list[np.ndarray]:
    """The sensors, split into groups that no neighbour links. A lone sensor is a group of one."""
    count = len(neighbours)
    sensors = np.repeat(np.arange(count), [len(found) for found in neighbours])
    links = (np.ones(len(sensors)), (sensors, np.concatenate(neighbours)))
    groups, labels = connected_components(sparse.coo_array(links, (count, count)), directed=False)
    return [np.flatnonzero(labels == group) for group in range(groups)]


def _changes(values: np.ndarray, lag: int) -> Changes:
    rows = np.arange(len(values) - lag)
    if len(rows) > SAMPLE:  # scattered, since a fixed stride could miss a sensor on a slower clock
        rows = np.unique((np.arange(SAMPLE) * 0.6180339887 % 1 * len(rows)).astype(int))
    changes = values[rows + lag] - values[rows]
    present = ~np.isnan(changes)
    sizes = np.array([spread(column[np.abs(column) > 0]) for column in changes.T])
    limit = np.where(sizes > 0, 2 * sizes, 1)
    scores = np.tanh(np.nan_to_num(changes).clip(-5 * limit, 5 * limit) / limit)
    scores -= present * scores.sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    fresh = min(1, len(values) / len(rows) / lag)
    return Changes(scores.astype(np.float32), present.astype(np.float32), sizes, fresh)


def _compare(changes: Changes, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the sensors in `block` against all: how alike they are, and whether that is enough."""
    scores, present, sizes, fresh = changes
    squares = (scores[:, block].T ** 2 @ present) * (present[:, block].T @ scores**2)
    correlation = scores[:, block].T @ scores / np.sqrt(squares + 1e-9)
    shared = fresh * (present[:, block].T @ present)
    beyond_chance = np.tanh(3.5 / np.sqrt(np.maximum(shared - 3, 1e-3)))  # Fisher's z
    similar = (sizes[block, None] / 5 < sizes) & (sizes / 5 < sizes[block, None])
    linked = similar & (shared >= FEWEST) & (correlation > np.maximum(beyond_chance, 0.4))
    # A neighbour that is seldom there is of less use, however alike.
    return correlation * np.sqrt(shared / (shared.max(axis=1, keepdims=True) + 1)), linked
