"""Intervals for imputed readings, from a calibration set: hide healthy readings, and fill them.

A regression predicts how large each error will be. The intervals are those predictions, stretched
until they cover the wanted share of the calibration set (split conformal prediction).
"""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import uniform_filter1d

from wsnlab.methods.ridge import fit_ridge
from wsnlab.methods.series import changes, distance_to, interpolate

LEVEL = 0.9
MOST_STEPS = 9000  # to calibrate on: a year of hours
ENOUGH = 1500  # hidden readings, which fix the coverage to about 0.01
HIDDEN = 0.1  # the most of a sensor's readings to hide: more would make the task harder
NEARBY = 25  # steps over which volatility is measured

Imputer = Callable[[np.ndarray], np.ndarray]


def half_widths(
    values: np.ndarray,
    filled: np.ndarray,
    gaps: np.ndarray,
    impute: Imputer,
    rng: np.random.Generator,
) -> np.ndarray:
    """Half of the interval around each of `filled[gaps]`. The arrays are sensor x time.

    `impute` is what filled them, and takes time x sensor.
    """
    units = filled.std(axis=1, keepdims=True) + 1e-300
    totals = np.append(0, gaps.sum(axis=0).cumsum())
    length = min(MOST_STEPS, gaps.shape[1])
    start = np.argmax(totals[length:] - totals[:-length])
    busiest = np.s_[:, start : start + length]

    known = values[busiest] / units
    hidden = _hide(gaps[busiest], ~np.isnan(known), rng)
    rest = np.where(hidden, np.nan, known)
    empty = np.isnan(rest).all(axis=1)
    rest[empty], hidden[empty] = (filled[busiest] / units)[empty], False
    if not hidden.any():  # nothing to calibrate on: as wide as the readings themselves
        return np.broadcast_to(2 * units, gaps.shape)[gaps]
    errors = np.abs(impute(rest.T).T - known)[hidden] + 1e-12
    clues = _clues(rest, hidden)
    weights, _ = fit_ridge(clues, np.log(errors + errors.mean() / 10), penalty=30)
    stretch = np.quantile(errors / np.exp(clues @ weights), LEVEL)
    wanted = _clues(values / units, gaps).clip(clues.min(axis=0) - 1, clues.max(axis=0) + 1)
    return stretch * np.exp(wanted @ weights) * np.broadcast_to(units, gaps.shape)[gaps]


def _hide(gaps: np.ndarray, present: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The real gaps, moved along in time: the same sensors, the same lengths, the same outages."""
    sensor, step = np.nonzero(gaps)
    hidden, steps = np.zeros_like(gaps), gaps.shape[1]
    wanted = min(ENOUGH, HIDDEN * present[np.unique(sensor)].sum())
    for shift in rng.integers(steps // 10, steps - steps // 10, ENOUGH):
        moved = sensor, (step + shift) % steps
        fresh = present[moved] & ~hidden[moved]
        hidden[moved] |= fresh
        if (wanted := wanted - fresh.sum()) <= 0:
            break
    return hidden


def _clues(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """What foretells the size of an error, in logarithms, at each `wanted` reading."""
    jumps = np.abs([changes(row) for row in values])
    usual = np.nanmean(jumps, axis=1) + 1e-6
    volatility = (
        uniform_filter1d([interpolate(row) for row in jumps], NEARBY) / usual[:, None] + 0.1
    )
    reporting, shared = 1.1 - np.isnan(values).mean(axis=0), volatility.mean(axis=0)
    tables = []
    for row in np.flatnonzero(wanted.any(axis=1)):
        steps = wanted[row]
        distance = distance_to(~np.isnan(values[row]))[steps]
        own = [np.full(len(distance), usual[row]), volatility[row, steps]]
        reach = [distance, distance.clip(max=NEARBY), distance.clip(max=4)]
        tables.append(np.log([*own, *reach, shared[steps], reporting[steps]]).T)
    return np.vstack(tables)
