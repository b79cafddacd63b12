"""The self-organising map against MiniSom, at equal quantisation error.

Any map can lower that error by ignoring its grid, which makes it k-means. So MiniSom ends at our
neighbourhood width, and both maps must keep their order equally well. MiniSom gets the fewest
updates that bring it within 2% of our error. Its batch mode loops over rows and is slower.
"""

from collections.abc import Iterator

import numpy as np
from minisom import MiniSom
from pair import Pair
from scipy.spatial.distance import cdist

from wsnlab.data.fleet import simulate_fleet
from wsnlab.methods.som import FINAL_WIDTH, SelfOrganisingMap, quantisation_error


def disorder(nodes: np.ndarray, rows: np.ndarray, side: int) -> float:
    """The topographic error: the share of rows whose two nearest nodes are not neighbours."""
    best = np.argpartition(cdist(rows, nodes), 1)[:, :2]
    return float(np.mean(np.ptp(np.divmod(best, side), axis=2).max(axis=0) > 1))


def pair(rows: np.ndarray, side: int) -> Pair:
    def ours() -> np.ndarray:
        return SelfOrganisingMap(side).fit(rows).nodes

    def minisom(updates: int) -> np.ndarray:
        som = MiniSom(
            side,
            side,
            rows.shape[1],
            sigma=3 * FINAL_WIDTH,  # its default schedule ends at a third of this
            learning_rate=0.5,
            decay_function="linear_decay_to_zero",
            random_seed=0,
        )
        som.random_weights_init(rows)
        som.train(rows[np.random.default_rng(0).integers(len(rows), size=updates)], updates)
        return som.get_weights().reshape(side**2, -1)

    def close(our: np.ndarray, their: np.ndarray) -> bool:
        return quantisation_error(their, rows) <= 1.02 * quantisation_error(our, rows)

    def agree(our: np.ndarray, their: np.ndarray) -> bool:
        as_ordered = disorder(our, rows, side) <= disorder(their, rows, side) + 0.05
        return as_ordered and close(our, their) and close(their, our)

    ladder = np.geomspace(5 * side**2, 200 * side**2, 21).astype(int)
    updates = next((n for n in ladder if close(ours(), minisom(n))), ladder[-1])
    work = f"Self-organising map, {side} x {side} nodes, {len(rows):,} x {rows.shape[1]}"
    return Pair(work, "MiniSom", 20, ours, lambda: minisom(updates), agree)


def pairs() -> Iterator[Pair]:
    fleet = simulate_fleet()
    readings = fleet.records[fleet.indicators].to_numpy()
    readings = (readings - readings.mean(axis=0)) / readings.std(axis=0)
    for count, side in [(5_000, 8), (50_000, 16)]:
        yield pair(readings[np.linspace(0, len(readings) - 1, count).astype(int)], side)
