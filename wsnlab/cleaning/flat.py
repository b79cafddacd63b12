"""Runs of one value: when are they too long for a healthy sensor, whatever its neighbours say?

Healthy sensors repeat themselves too: in calm spells, with coarse rounding, in the dark, in fog.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.faults import runs

S = dict(rate=-7.0, around=20, lev=1.0, plain=4.0, pr=1.0, end=1.0, on=-2.0, kmul=1.0, es=0.8)
SHORTEST = 4
AROUND = 20  # readings on each side of a run that show how often the sensor changes just then


class Runs(NamedTuple):
    """One sensor's runs of equal readings, with the changes a step to expect during each."""

    start: np.ndarray
    stop: np.ndarray
    rate: np.ndarray
    resting: np.ndarray


def flat_runs(values: np.ndarray) -> Runs:
    """The runs among one sensor's readings. Gaps have been closed up, so they hide nothing."""
    moved = values[1:] != values[:-1]
    start, stop = _long_runs(~moved)
    # No run counts for long in the usual rate, or a sensor that is mostly stuck would seem calm.
    usual = (moved.sum() + 1) / (len(values) + 2 - np.maximum(stop - start - 30, 0).sum())
    moves, steps = around(moved, start, stop)
    rate = -np.log1p(-(moves + 6 * usual) / (steps + 6))
    return Runs(start, stop, rate, _resting(values, start, stop))


def around(changes: np.ndarray, start: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum and number of the step-to-step `changes` just before and after each run."""
    sums = np.append(0, np.cumsum(changes))
    early, before, after, late = np.clip(
        [start - 1 - AROUND, start - 1, stop, stop + AROUND], 0, len(changes)
    )
    return sums[before] - sums[early] + sums[late] - sums[after], before - early + late - after


def stillness(length: np.ndarray, rate: np.ndarray, regularity: float) -> np.ndarray:
    """Log odds that a run of this length is stuck, for a sensor that changes at about this rate.

    A steady rate would make long runs exponentially rare. The rate is only known roughly, which
    gives them a power-law tail instead: the lower the `regularity`, the heavier.
    """
    healthy = 2 * np.log(-np.expm1(-rate)) * 0.5 - (regularity + 1) * np.log1p((length - 1) * rate / regularity)
    return S["rate"] - np.log(4 * length) - healthy


def fit_regularity(found: list[Runs]) -> float:
    """The regularity that explains a family's runs best, allowing that a few are stuck."""
    length = np.concatenate([(run.stop - run.start)[~run.resting] for run in found])
    rate = np.concatenate([run.rate[~run.resting] for run in found])

    def likelihood(k: float) -> float:
        longer = (1 + (np.array([length * 0 + SHORTEST, length, length + 1]) - 1) * rate / k) ** -k
        stuck = np.exp(S["rate"]) / 4
        return np.log((longer[1] - longer[2] + stuck / length) / (longer[0] + 4 * stuck)).sum()

    return max((12, 8, 6, 4, 3, 2, 1.5, 1), key=likelihood)


def plainly_stuck(readings: np.ndarray) -> np.ndarray:
    """Time x sensor, True in network-wide freezes and in runs that need no second opinion."""
    stuck = frozen(readings)
    for column, marks in zip(readings.T, stuck.T, strict=True):
        rows = np.flatnonzero(~np.isnan(column) & ~marks)
        found = flat_runs(column[rows])
        odds = stillness(found.stop - found.start, found.rate, min(6, fit_regularity([found])))
        plain = (odds > S["plain"]) & ~found.resting & (found.stop - found.start < len(rows))
        for start, stop in zip(found.start[plain], found.stop[plain], strict=True):
            marks[rows[start:stop]] = True
    return stuck


def frozen(readings: np.ndarray) -> np.ndarray:
    """True where every sensor stands still at once, as when a logger repeats its last record."""
    held = pd.DataFrame(readings).ffill().to_numpy()
    movers = np.sum(np.abs(np.diff(held, axis=0)) > 0, axis=1)
    start, stop = _long_runs(movers == 0)
    moves, steps = around(movers, start, stop)
    rate = (moves + 6 * movers.mean()) / (steps + 6)
    marks = np.zeros(readings.shape, bool)
    low, high = np.fmin.reduce(readings), np.fmax.reduce(readings)
    for first, last, changes in zip(start, stop, rate, strict=True):
        reporting = np.sum(~np.isnan(readings[first:last]), axis=0) >= 3 * SHORTEST
        midway = reporting & (low < held[last - 1]) & (held[last - 1] < high)
        if midway.sum() > max(1, reporting.sum() / 2) and stillness(last - first, changes, 5) > 0:
            marks[first:last, reporting] = True
            for row in range(last, min(last + AROUND, len(held))):  # sensors wake one by one
                marks[row] |= marks[row - 1] & (held[row] == held[row - 1])
    return marks & ~np.isnan(readings)


def _long_runs(same: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    start, last = runs(same).T
    long = last + 1 - start >= SHORTEST
    return start[long], last[long] + 1


def _resting(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """True for runs at a floor or ceiling that the sensor comes back to."""
    if not len(start):
        return np.zeros(0, bool)
    level = values[start]
    low, high = np.quantile(values, [0.03, 0.97])
    _, which, visits = np.unique(level, return_inverse=True, return_counts=True)
    return ((level <= low) | (level >= high)) & (visits[which] >= 2)
