"""Simulated grids of received signal strength (RSS), with lost packets and garbage among them."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from wsnlab.faults import random_sizes

CLASSES = ("good", "empty", "garbage")
GOOD, EMPTY, GARBAGE = range(3)
SHARES = (0.6, 0.2, 0.2)
SIDE = 20
CELLS = SIDE * SIDE


class Grids(NamedTuple):
    """Each array is grid x step, with the cells in the order of the walk.

    Attributes:
        rss: What the receiver reports, in whole dBm; NaN where the packet was lost.
        labels: GOOD, EMPTY or GARBAGE.
        signal: What it should have reported.
    """

    rss: np.ndarray
    labels: np.ndarray
    signal: np.ndarray


def simulate_grids(
    count: int,
    seed: int | np.random.Generator = 0,
    errors: tuple[float, float] = (12.0, 40.0),
    jitter: float = 1.0,
) -> Grids:
    """`count` independent grids of 20 x 20 sensors, 10 m apart.

    A quarter of the garbage is impossibly strong. The rest is off, either way, by an amount drawn
    evenly from `errors`. `jitter` is the deviation of each good reading's own noise. All in dB.
    """
    if count < 1 or jitter < 0 or not 0 <= errors[0] <= errors[1]:
        raise ValueError("need at least one grid, jitter >= 0 and errors (low, high) from 0 up")
    rng = np.random.default_rng(seed)
    field = _path_loss(count, rng) + _shadowing(count, rng)
    signal = _turn_at_each_row(field).reshape(count, CELLS) + rng.normal(0, jitter, (count, CELLS))
    labels = rng.choice(len(CLASSES), signal.shape, p=SHARES)
    plausible = signal + random_sizes(errors, rng, signal.shape)
    impossible = rng.uniform(-20, 0, signal.shape)
    garbage = np.where(rng.random(signal.shape) < 0.25, impossible, plausible)
    return Grids(np.choose(labels, [signal, np.nan, garbage]).round(), labels, signal.round())


def as_map(walk: np.ndarray) -> np.ndarray:
    """Put one grid's 400 values back in their places, row x column."""
    return _turn_at_each_row(np.reshape(walk, (SIDE, SIDE)))


def _turn_at_each_row(field: np.ndarray) -> np.ndarray:
    """Reverse every other row, so that a walk through the rows only ever moves by one cell."""
    turned = field.copy()
    turned[..., 1::2, :] = field[..., 1::2, ::-1]
    return turned


def _path_loss(count: int, rng: np.random.Generator) -> np.ndarray:
    """dBm at a 20 m mast that stands in or near the grid: 30 dB less at ten times the distance."""
    east, north = rng.uniform(-50, 250, (2, count, 1, 1))
    metres = 10 * np.arange(SIDE)
    distance = np.sqrt((metres - east) ** 2 + (metres[:, None] - north) ** 2 + 20**2)
    return rng.uniform(-40, -10, (count, 1, 1)) - 30 * np.log10(distance)


def _shadowing(count: int, rng: np.random.Generator) -> np.ndarray:
    """Obstacles: smooth random patches, some 40 m across, with a deviation of 6 dB."""
    patches = gaussian_filter(rng.normal(size=(count, SIDE, SIDE)), sigma=2, axes=(1, 2))
    return 6 * patches / patches.std(axis=(1, 2), keepdims=True)
