"""Replace the faulty and missing readings, each with an estimate and a 90% interval."""

from itertools import groupby

import numpy as np

from wsnlab.cleaning.judgement import Judgement
from wsnlab.cleaning.listing import Segment
from wsnlab.cleaning.result import FAULTY, MISSING, SUSPECT
from wsnlab.methods.acquittal import acquitted
from wsnlab.methods.imputation import estimates, towards_neighbours
from wsnlab.methods.intervals import LEVEL
from wsnlab.methods.series import plausible_range
from wsnlab.methods.shift import autoregression, fit_shift

DEVIATIONS = 2.3  # to each side: what covers 90% on the training records, whose tails are heavy


def correct(
    values: np.ndarray, judgement: Judgement, rows: np.ndarray | slice, rng: np.random.Generator
) -> np.ndarray:
    """The corrected readings, and their intervals' lower and upper ends: 3 x sensor x step.

    Only the steps in `rows` are replaced.
    """
    flags, quantities = judgement.flags, judgement.quantities
    repairs, needed = np.full((3, *values.shape), np.nan), np.zeros(values.shape, bool)
    np.copyto(repairs[0], values, where=flags < FAULTY)
    needed[:, rows] = flags[:, rows] >= FAULTY
    healthy = np.stack([q.unwrap(row) for q, row in zip(quantities, repairs[0], strict=True)])
    for sensor, steps, ends in estimates(healthy, needed, judgement.neighbours, rng):
        ends = towards_neighbours(ends, steps, healthy[sensor], judgement.estimate[sensor])
        repairs[:, sensor, steps] = quantities[sensor].restrain(ends, steps, healthy[sensor])
    return repairs


def acquit(
    values: np.ndarray, flags: np.ndarray, probability: np.ndarray, repairs: np.ndarray
) -> None:
    """Change `flags` and `repairs` to keep, as suspect, what its replacement does not improve."""
    for i in np.flatnonzero((flags == FAULTY).any(axis=1)):
        at = np.flatnonzero(flags[i] != MISSING)
        faulty = flags[i, at] == FAULTY
        at = at[acquitted(values[i, at], faulty, probability[i, at], repairs[:, i, at])]
        flags[i, at], repairs[0, i, at], repairs[1:, i, at] = SUSPECT, values[i, at], np.nan


def subtract_shifts(
    values: np.ndarray,
    estimate: np.ndarray,
    flags: np.ndarray,
    segments: list[Segment],
    repairs: np.ndarray,
) -> None:
    """Change `repairs` where it is more certain to subtract an offset or a drift than to impute."""
    shifts = (segment for segment in segments if segment.kind in ("offset", "drift"))
    for sensor, its_shifts in groupby(shifts, lambda segment: segment.sensor):
        present = np.flatnonzero(flags[sensor] != MISSING)
        residual, healthy = (values[sensor] - estimate[sensor])[present], flags[sensor] < FAULTY
        habit = autoregression(np.where(healthy[present], residual, np.nan))
        bounds = plausible_range(values[sensor, healthy])
        for _, rows, _ in its_shifts:
            start = np.searchsorted(present, rows[0])
            if fit := fit_shift(residual, slice(start, start + len(rows)), *habit):
                error, deviation = fit
                ends = values[sensor, rows] - error + np.outer([0, -1, 1], DEVIATIONS * deviation)
                _, lower, upper = repairs[:, sensor, rows]
                agrees = np.mean((lower <= ends[2]) & (ends[1] <= upper)) > LEVEL
                if agrees and np.mean(ends[2] - ends[1]) < np.mean(upper - lower):
                    repairs[:, sensor, rows] = ends.clip(*bounds)
