"""Which sensors can vouch for each other: those whose readings rise and fall together."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wsnlab.cleaning.scale import spread
from wsnlab.graph import nearest_neighbours
from wsnlab.network import Network

MOST = 10  # neighbours a sensor
LAGS = (1, 4, 16, 64)  # rounding and noise can hide a likeness at the shortest ones
SAMPLE = 4000  # changes a lag: plenty for a correlation
BLOCK = 256  # sensors at a time, so that memory does not grow with their square


def related(values: np.ndarray, positions: pd.DataFrame | None = None) -> list[np.ndarray]:
    """Each sensor's neighbours as column numbers, the most alike first; none for a lone sensor.

    A neighbour's changes must correlate with the sensor's beyond chance and be of a similar size,
    which keeps other quantities out. Where positions are known, it must also be among the nearest.
    """
    steps, count = values.shape
    changes = {lag: _changes(values, lag) for lag in LAGS if steps >= 12 * lag}
    nearest = None
    if positions is not None and count > 3 * MOST:
        nearest = nearest_neighbours(Network(pd.DataFrame([np.zeros(count)], columns=positions.index), positions), 3 * MOST)  # fmt: skip
    neighbours = []
    for first in range(0, count, BLOCK):
        block = np.arange(first, min(first + BLOCK, count))
        likeness = np.zeros((len(block), count))
        linked = np.zeros(likeness.shape, bool)
        for scores, present, sizes, independent in changes.values():
            squares = scores[:, block].T ** 2 @ present * (present[:, block].T @ scores**2)
            correlation = scores[:, block].T @ scores / np.sqrt(squares + 1e-9)
            shared = independent * (present[:, block].T @ present)
            similar = (sizes[block, None] < 5 * sizes) & (sizes < 5 * sizes[block, None])
            linked |= similar & (correlation > np.maximum(0.4, np.tanh(3.5 / np.sqrt(shared + 1))))
            likeness += correlation * np.sqrt(shared / (shared.max(axis=1, keepdims=True) + 1))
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


def _changes(values: np.ndarray, lag: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Changes over `lag` steps, tamed; where they exist; their sizes; the share that is new."""
    stride = max(1, len(values) // SAMPLE) | 1  # odd, or it could miss a sensor on alternate rows
    changes = values[lag::stride] - values[:-lag:stride]
    present = ~np.isnan(changes)
    sizes = np.array([spread(column[np.abs(column) > 0]) for column in changes.T])
    scores = np.tanh(np.nan_to_num(changes) / np.where(sizes > 0, 2 * sizes, 1))
    scores -= present * scores.sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    return scores.astype("f4"), present.astype("f4"), sizes, min(1, stride / lag)
