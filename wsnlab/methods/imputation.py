"""Estimates for the faulty and missing readings, each with an interval from a calibration set."""

from collections.abc import Iterator

import numpy as np

from wsnlab.faults import runs
from wsnlab.methods.autoregression import impute
from wsnlab.methods.intervals import half_widths
from wsnlab.methods.series import distance_to, quantile

FEWEST = 12  # healthy readings; fewer support no estimate
GROUP = 12, 40  # sensors in one autoregression, for a short record and a long one
LONGEST_OUTAGE = 48  # steps that are bridged without any neighbour
SKEWED = 1.6  # how much further the upper tail must reach than the lower one


def estimates(
    healthy: np.ndarray, needed: np.ndarray, neighbours: list[np.ndarray], rng: np.random.Generator
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each sensor with `needed` gaps: its number, the steps that could be filled, and 3 rows.

    Those rows are the estimates, and the lower and upper ends of their intervals.
    """
    for members, wanted in _groups(healthy, needed, neighbours):
        silent = np.isnan(healthy[members]).all(axis=0)
        supported = np.ones(len(silent), bool)
        for start, stop in runs(silent):
            supported[start:stop] = stop - start <= LONGEST_OUTAGE
        # A long outage is cut short, but not out: its two sides must not meet.
        kept = np.flatnonzero(supported | (distance_to(~silent) <= FEWEST))
        values = healthy[members].take(kept, axis=1)
        gaps = (
            needed[members].take(kept, axis=1) & supported[kept] & np.isin(members, wanted)[:, None]
        )
        if not gaps.any():
            continue
        floor, power = _scale(values)
        scores = (values - floor) ** power
        filled = impute(scores.T).T
        margin = np.zeros(scores.shape)
        margin[gaps] = half_widths(scores, filled, gaps, rng)
        for row in np.flatnonzero(gaps.any(axis=1)):
            ends = filled[row, gaps[row]] + np.outer([0, -1, 1], margin[row, gaps[row]])
            ends = ends if power == 1 else ends.clip(0) ** (1 / power)
            yield members[row], kept[gaps[row]], ends + floor[row]


def _groups(
    healthy: np.ndarray, needed: np.ndarray, neighbours: list[np.ndarray]
) -> Iterator[tuple[list[int], list[int]]]:
    """Sets of related sensors, each with those that it serves: their nearest are all within it."""
    usable = np.isfinite(healthy).sum(axis=1) >= FEWEST
    near = [[j for j in row.tolist() if usable[j]] for row in neighbours]
    waiting, size = usable & needed.any(axis=1), int(np.clip(needed.shape[1] // 20, *GROUP))
    for first in range(len(near)):
        if not waiting[first]:
            continue
        members = [first]
        if len(near) <= size and near[first]:  # a small network goes in whole
            members += [i for i, row in enumerate(near) if row and usable[i] and i != first]
        for member in members:  # it grows as we go: a breadth-first search
            members += [j for j in near[member] if j not in members][: size - len(members)]
        wanted = [i for i in members if waiting[i] and set(near[i][:4]) <= set(members)]
        waiting[wanted] = False
        yield members, wanted


def _scale(values: np.ndarray) -> tuple[np.ndarray, float]:
    """A floor for each sensor, and the power that evens out the heights above it."""
    low, middle, high = np.array([[quantile(row, q) for row in values] for q in (0.02, 0.5, 0.98)])
    skewed = np.mean(high - middle >= SKEWED * (middle - low)) > 0.5
    floor = np.nanmin(values, axis=1) - 0.02 * (high - low)  # a root is too steep at 0
    return floor[:, None], 1 / 3 if skewed else 1
