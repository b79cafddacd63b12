"""One sensor's readings set against its neighbours: all that the later stages look at."""

from dataclasses import dataclass

import numpy as np

from wsnlab.cleaning.estimate import level_estimate, regress
from wsnlab.cleaning.scale import spread
from wsnlab.methods.median import median_of_present


@dataclass(frozen=True, eq=False)
class Track:
    """Arrays with an entry for each reading that the sensor gave, on the working scale.

    Attributes:
        rows: The readings' rows in the network.
        values: The readings.
        rounding: The step that they are rounded to.
        healthy: False where the last round found a fault.
        elapsed: The time since the previous reading, in the sensor's usual steps.
        supported: True where a trusted neighbour reported too.
        residual: The reading less the neighbours' estimate of it.
        width: The size of a healthy residual.
        jump: The change since the previous reading, less the neighbours' estimate of that change.
        bustle: How much the neighbours changed at the same step; 1 is usual.
    """

    rows: np.ndarray
    values: np.ndarray
    rounding: np.ndarray
    healthy: np.ndarray
    elapsed: np.ndarray
    supported: np.ndarray
    residual: np.ndarray
    width: np.ndarray
    jump: np.ndarray
    bustle: np.ndarray
    apart: float

    @property
    def steady(self) -> np.ndarray:
        """True at jumps between two healthy readings with no gap between them."""
        return _steady(self.healthy, self.elapsed)


def follow(
    rows: np.ndarray,
    clock: np.ndarray,
    values: np.ndarray,
    rounding: np.ndarray,
    healthy: np.ndarray,
    neighbours: np.ndarray,
) -> Track:
    """Compare one sensor's `values` with its `neighbours` (readings x k, NaN if not trusted)."""
    waits = np.diff(clock)
    elapsed = np.maximum(np.append(1, waits / (np.median(waits) or 1)), 1)
    estimate, doubt = level_estimate(neighbours, values, healthy)
    supported = ~np.isnan(estimate)
    if supported.any():
        estimate = np.interp(clock, clock[supported], estimate[supported])
    else:
        estimate = np.full(len(values), np.median(values))
    residual = values - estimate
    usual = healthy & (supported | ~supported.any())
    width = np.hypot(doubt * spread((residual / doubt)[usual]), rounding / 2)
    width[~supported] = np.hypot(spread(values - np.median(values)), rounding[~supported])

    # Changes get a regression of their own: a neighbour that drops out shifts the estimate of the
    # level, and that shift must not pass for a jump of this sensor.
    change, theirs = (np.diff(x, axis=0, prepend=x[:1]) for x in (values, neighbours))
    steady = _steady(healthy, elapsed)
    jump = change - np.nan_to_num(regress(theirs, change, steady)[0])
    jump = np.where(elapsed > 3, np.diff(residual, prepend=residual[0]), jump)
    bustle = _bustle(theirs, steady)
    return Track(rows, values, rounding, healthy, elapsed, supported, residual, width, jump, bustle, _apart(values[usual], neighbours[usual]))


def _apart(values: np.ndarray, neighbours: np.ndarray) -> float:
    """The standard deviation of a sensor from its five closest neighbours' median; 0 if alone."""
    if not neighbours.size:
        return 0.0
    stride = 1 + len(values) // 2000
    gaps = values[::stride] - median_of_present(neighbours[::stride, :5])
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return 0.0
    gaps -= np.median(gaps)
    return float(np.std(gaps.clip(-5 * spread(gaps), 5 * spread(gaps))))


def _steady(healthy: np.ndarray, elapsed: np.ndarray) -> np.ndarray:
    return healthy & np.append(False, healthy[:-1]) & (elapsed < 1.5)


def _bustle(changes: np.ndarray, steady: np.ndarray) -> np.ndarray:
    """The mean size of the neighbours' changes, the most alike counting most, over its usual."""
    present = ~np.isnan(changes)
    weights = 1 / np.sqrt(1 + np.arange(changes.shape[1]))
    counted = present @ weights
    sizes = np.where(present, np.abs(changes), 0) @ weights / np.maximum(counted, 1e-9)
    usual = spread(sizes[steady & (sizes > 0)]) or 1
    return np.where(counted > 0, sizes / usual, 1)
