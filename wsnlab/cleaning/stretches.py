"""Choose among stretches of readings that compete to explain the same thing."""

from typing import NamedTuple

import numpy as np


class Stretch(NamedTuple):
    """Readings `start` up to `stop`, the test that they failed, and its log odds."""

    start: int
    stop: int
    test: str
    odds: float

    def among(self, rows: np.ndarray) -> "Stretch":
        """The same stretch counted in rows of the network, given its track's `rows`."""
        return self._replace(start=int(rows[self.start]), stop=int(rows[self.stop - 1]) + 1)


def best_set(start: np.ndarray, stop: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """Which stretches have the most `gain` in total with no two touching, from first to last.

    This is weighted interval scheduling: by order of `stop`, each stretch is either left out or
    added to the best set that ends before it starts.
    """
    order = np.flatnonzero(gain > 0)
    order = order[np.argsort(stop[order], kind="stable")]
    earlier = np.searchsorted(stop[order], start[order]).tolist()
    totals, best = [0.0], 0.0
    for value, fits in zip(gain[order].tolist(), earlier, strict=True):
        if totals[fits] + value > best:
            best = totals[fits] + value
        totals.append(best)
    latest = np.searchsorted(totals, totals)  # the stretch at which each total was first reached
    chosen, last = [], latest[-1]
    while last:
        chosen.append(last - 1)
        last = latest[earlier[last - 1]]
    return order[chosen[::-1]]


def without_echoes(
    found: list[list[Stretch]], neighbours: list[np.ndarray], distrusted: np.ndarray
) -> list[list[Stretch]]:
    """Drop each new stretch that coincides with a stronger new one in a neighbour.

    A fault pulls its neighbours' estimates with it, so that they seem faulty too, only less so.
    If both are real, the next round finds the weaker again, without that neighbour.
    """
    fresh = [
        [s for s in stretches if distrusted[s.start : s.stop, sensor].mean() < 0.5]
        for sensor, stretches in enumerate(found)
    ]
    kept = []
    for stretches, suspects, near in zip(found, fresh, neighbours, strict=True):
        rivals = sorted((s.start, s.stop, s.odds) for other in near for s in fresh[other])
        columns = np.reshape(rivals, (-1, 3)).T
        echoes = {s for s in suspects if s.test != "stuck" and _outweighed(s, *columns)}
        kept.append([s for s in stretches if s not in echoes])
    return kept


def _outweighed(stretch: Stretch, starts: np.ndarray, stops: np.ndarray, odds: np.ndarray) -> bool:
    """Whether a stronger rival covers much the same readings. `starts` is sorted."""
    length = stretch.stop - stretch.start
    near = slice(*np.searchsorted(starts, [stretch.start - length, stretch.stop]))
    shared = np.minimum(stops[near], stretch.stop) - np.maximum(starts[near], stretch.start)
    either = length + stops[near] - starts[near] - shared
    return bool(np.any((shared >= 0.6 * either) & (odds[near] > stretch.odds)))
