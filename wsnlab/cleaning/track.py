"""One sensor's readings set against its neighbours: all that the search for faults looks at."""

from dataclasses import dataclass

import numpy as np

from wsnlab.cleaning.estimate import estimate_level, regress
from wsnlab.cleaning.scale import spread

GAP = 3.5  # usual steps between two readings, from which the first says little about the second


@dataclass(frozen=True, eq=False)
class Track:
    """Arrays with an entry for each reading that the sensor gave, on the working scale.

    Attributes:
        rows: The readings' rows in the network.
        values: The readings.
        rounding: The step that they are rounded to.
        elapsed: The time since the previous reading, in the sensor's usual steps.
        resting: True at a floor or ceiling that a neighbour is at too.
        healthy: What to learn from: neither resting, nor faulty or doubted in the last round.
        steady: True where a healthy reading directly follows another.
        supported: True where a trusted neighbour reported too.
        residual: The reading less the neighbours' estimate of it.
        width: The size of a healthy residual there.
        jump: The change since the previous reading, less the neighbours' estimate of that change.
        usual_jump: The size of the sensor's healthy jumps; one number.
        bustle: How much the neighbours changed at the same step; about 1 is usual.
    """

    rows: np.ndarray
    values: np.ndarray
    rounding: np.ndarray
    elapsed: np.ndarray
    resting: np.ndarray
    healthy: np.ndarray
    steady: np.ndarray
    supported: np.ndarray
    residual: np.ndarray
    width: np.ndarray
    jump: np.ndarray
    usual_jump: float
    bustle: np.ndarray


def follow(
    values: np.ndarray,
    rounding: np.ndarray,
    resting: np.ndarray,
    doubted: np.ndarray,
    neighbours: np.ndarray,
    clock: np.ndarray,
) -> Track:
    """Compare one sensor with its trusted `neighbours`. The arguments cover every row."""
    rows = np.flatnonzero(~np.isnan(values))
    values, rounding, resting, doubted, neighbours, clock = (
        array[rows] for array in (values, rounding, resting, doubted, neighbours, clock)
    )
    healthy = ~(resting | doubted)
    waits = np.diff(clock)
    elapsed = np.maximum(np.append(1, waits / np.median(waits)), 1)
    steady = healthy & np.append(False, healthy[:-1]) & (elapsed < 1.5)

    estimate, doubt = estimate_level(neighbours, values, healthy)
    supported = ~np.isnan(estimate)
    alone = values - np.median(values)
    residual = alone
    if supported.any():
        residual = values - np.interp(clock, clock[supported], estimate[supported])
    width = doubt * spread((residual / doubt)[healthy & supported])
    width = np.hypot(np.where(supported, width, spread(alone)), rounding / 2)

    # Changes get a regression of their own, since a neighbour that drops out shifts the estimate
    # of the level. That shift must not pass for a jump, unless the level predicts better anyway.
    change, theirs, moved = (
        np.diff(array, axis=0, prepend=array[:1]) for array in (values, neighbours, residual)
    )
    jump = change - np.nan_to_num(regress(theirs, change, steady)[0])
    jump = np.where((elapsed > GAP) | (spread(moved[steady]) < spread(jump[steady])), moved, jump)
    return Track(
        rows=rows,
        values=values,
        rounding=rounding,
        elapsed=elapsed,
        resting=resting,
        healthy=healthy,
        steady=steady,
        supported=supported,
        residual=residual,
        width=width,
        jump=jump,
        usual_jump=float(np.hypot(spread(jump[steady]), np.median(rounding) / 2)),
        bustle=_bustle(theirs, steady),
    )


def _bustle(changes: np.ndarray, steady: np.ndarray) -> np.ndarray:
    """The mean size of the neighbours' changes, the most alike counting most, over its usual."""
    present = ~np.isnan(changes)
    weights = 1 / np.sqrt(1 + np.arange(changes.shape[1]))
    counted = present @ weights
    sizes = np.where(present, np.abs(changes), 0) @ weights / np.maximum(counted, 1e-9)
    usual = spread(sizes[steady & (sizes > 0)]) or 1
    return np.where(counted > 0, np.minimum(sizes / usual, 100), 1)
