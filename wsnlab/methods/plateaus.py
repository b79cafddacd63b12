"""Runs of equal readings: a stuck sensor makes them, but so do rounding and calm."""

import numpy as np

from wsnlab.faults import runs
from wsnlab.methods.series import FEWEST, quantile, run_lengths, typical_size
from wsnlab.methods.shares import LARGE, RARE, TINY

FLAT = 6  # the fewest equal readings in a stuck run
UNUSUAL = 3.0  # times a sensor's long healthy runs
STILL = 0.8  # the share of repeated readings in a stuck segment
JITTER, RESTS = 0.01, 0.03  # of the range; and several times the share of readings usual in it
LEAD = 12  # readings that may well be equal by chance, just before a logger freezes
LULL = 2.5  # steps of the resolution: no more than rounding and a slow creep


def by_runs(x: np.ndarray, p: np.ndarray, healthy: float) -> tuple[np.ndarray, np.ndarray]:
    """One probability for a whole run of equal readings; and True in the unusually long runs.

    Those are long beside the runs whose probability `p` of a fault is below `healthy`.
    """
    values, lengths = run_lengths(x)
    starts = lengths.cumsum() - lengths
    by_run = (np.add.reduceat(p, starts) / lengths + np.maximum.reduceat(p, starts)) / 2
    # Coarse rounding makes long runs too. Those on a floor or a ceiling say nothing of that.
    usual = (by_run < healthy) & (values > values.min()) & (values < values.max())
    long = max(FLAT, UNUSUAL * quantile(lengths[usual] * 1.0, LARGE))
    p = np.where(np.repeat(lengths >= FLAT, lengths), np.repeat(by_run, lengths), p)
    return p, np.repeat(lengths >= long, lengths)


def is_still(readings: np.ndarray) -> bool:
    """Whether a segment is stuck, but for brief breaks."""
    return bool(np.mean(np.diff(readings) == 0) > STILL)


def is_a_setting(x: np.ndarray) -> bool:
    """Whether a series only steps from plateau to plateau. A sensor that sticks was once lively."""
    _, lengths = run_lengths(x)
    return bool(np.sum(lengths < FLAT) < min(FEWEST, len(lengths) / 2))


def at_its_bound(x: np.ndarray, found: np.ndarray) -> np.ndarray:
    """True in the `found` segments on a floor or ceiling where the sensor also rests when healthy.

    A river at freezing point jitters, so its readings there are near each other, but not equal.
    """
    resting, healthy = np.zeros(len(x), bool), x[~found]
    bounds = quantile(healthy, 1 - RARE), quantile(healthy, RARE)
    for bound in bounds:
        there = np.abs(x - bound) < JITTER * (bounds[1] - bounds[0])
        if there[~found].sum() > RESTS * len(healthy):
            for start, stop in runs(found):
                resting[start:stop] |= there[start:stop].mean() > STILL
    return resting


def _flat_runs(x: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """The start and the length of each `flat` run of one value, a row a run."""
    _, lengths = run_lengths(x)
    starts = lengths.cumsum() - lengths
    return np.column_stack([starts, lengths])[flat[starts]]


def in_a_lull(x: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """True in the `flat` runs around which the sensor hardly moves either, as deep soil does."""
    lull, step = np.zeros(len(x), bool), typical_size(np.diff(x), TINY)
    for start, length in _flat_runs(x, flat):
        stop, around = start + length, length // 2
        if around <= start and stop + around <= len(x):
            furthest = np.abs(x[start - around : stop + around] - x[start]).max()
            lull[start:stop] = furthest < LULL * step
    return lull


def ahead_of_a_freeze(x: np.ndarray, others: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """True in a `flat` run's first readings, while neighbours that froze with it still moved."""
    ahead = np.zeros(len(x), bool)
    for start, length in _flat_runs(x, flat):
        if length <= 2 * LEAD:
            continue
        moves = np.abs(np.diff(others[:, start : start + LEAD + length // 4])) > 0
        frozen = ~moves[:, LEAD:].any(axis=1)
        if 2 * frozen.sum() > len(others):
            ahead[start : start + np.nonzero(moves[frozen])[1].max(initial=-1) + 1] = True
    return ahead
