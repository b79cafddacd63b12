"""The self-organising map against MiniSom, at equal quantisation error.

Any map can lower that error by ignoring its grid, which makes it k-means. So the two must also
keep their order about equally well. MiniSom gets the fewest updates that come within 2% of our
error and 0.05 of our topographic error, with the best of its starts and widths. Its batch mode
loops over rows and is slower.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from minisom import MiniSom
from pair import Pair
from scipy.spatial.distance import cdist

from wsnlab.data.fleet import simulate_fleet
from wsnlab.methods.som import SelfOrganisingMap, quantisation_error

SEEDS = range(3)  # one map's errors are too noisy to compare


def disorder(nodes: np.ndarray, rows: np.ndarray, side: int) -> float:
    """The topographic error: the share of rows whose two nearest nodes are not neighbours."""
    best = np.argpartition(cdist(rows, nodes), 1)[:, :2]
    return float(np.mean(np.ptp(np.divmod(best, side), axis=2).max(axis=0) > 1))


def pair(rows: np.ndarray, side: int, speed_up: float) -> Pair:
    def ours() -> list[np.ndarray]:
        return [SelfOrganisingMap(side, seed=seed).fit(rows).nodes for seed in SEEDS]

    def minisom(updates: int, start: Callable, width: float) -> list[np.ndarray]:
        maps = []
        for seed in SEEDS:
            options = {"decay_function": "linear_decay_to_zero", "random_seed": seed}
            som = MiniSom(side, side, rows.shape[1], width, learning_rate=0.5, **options)
            sample = np.random.default_rng(seed).choice(rows, updates)
            start(som, sample[:500])
            som.train(sample, updates)
            maps.append(som.get_weights().reshape(side**2, -1))
        return maps

    judged = rows[:: len(rows) // 5000]

    def errors(maps: list[np.ndarray]) -> np.ndarray:
        return np.mean(
            [(quantisation_error(m, judged), disorder(m, judged, side)) for m in maps], 0
        )

    def as_good(these: np.ndarray, those: np.ndarray) -> bool:
        return these[0] <= 1.02 * those[0] and these[1] <= those[1] + 0.05

    def agree(our: list[np.ndarray], their: list[np.ndarray]) -> bool:
        return as_good(errors(our), errors(their))

    ladder = np.geomspace(8 * side**2, 128 * side**2, 21).astype(int)
    starts = [MiniSom.pca_weights_init, MiniSom.random_weights_init]
    settings, target = product(ladder, starts, [1.1, 1.3, 1.5]), errors(ours())
    cheapest = next(each for each in settings if as_good(errors(minisom(*each)), target))
    work = f"Self-organising map, 3 of {side} x {side} nodes, {len(rows):,} x {rows.shape[1]}"
    return Pair(work, "MiniSom", speed_up, ours, lambda: minisom(*cheapest), agree)


def pairs() -> Iterator[Pair]:
    fleet = simulate_fleet()
    readings = fleet.records[fleet.indicators].to_numpy()
    readings = (readings - readings.mean(axis=0)) / readings.std(axis=0)
    for count, side, speed_up in [(5_000, 8, 15), (50_000, 16, 30)]:
        yield pair(readings[np.linspace(0, len(readings) - 1, count).astype(int)], side, speed_up)
