"""An offset or a drift hides nothing: taking it away beats any estimate from the neighbours."""

import numpy as np

from wsnlab.cleaning.evidence import SHORT
from wsnlab.cleaning.repair import COVERAGE
from wsnlab.cleaning.shapes import fit_shapes, line
from wsnlab.cleaning.stretches import Stretch

REHEARSALS = 60  # healthy stretches that size a fault's interval
MISFIT = 2.0  # how much more than healthy variance may be left for the fault to count as a line


def undo_shifts(
    repairs: np.ndarray,
    shifts: list[Stretch],
    readings: np.ndarray,
    estimate: np.ndarray,
    width: np.ndarray,
    kept: float,
    healthy: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Overwrite the `repairs` of each shift that is a straight line, if that is more certain."""
    healthy = healthy[~np.isnan(healthy)]
    for start, stop, _, _ in shifts:
        fault, wider = slice(start, stop), slice(start - 1, stop + 1)
        if start == 0 or stop == len(readings) or np.ptp(readings[fault]) == 0:
            continue
        if found := undo(readings[wider] - estimate[wider], width[wider], kept, healthy, rng):
            error, margin = found
            if 2 * margin < np.mean(repairs[2, fault] - repairs[1, fault]):
                repairs[:, fault] = readings[fault] - error + [[0], [-margin], [margin]]


def undo(
    residual: np.ndarray,
    width: np.ndarray,
    kept: float,
    healthy: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, float] | None:
    """The straight line to subtract from a fault, and the half-width of its 90% interval.

    `residual` and `width` cover the fault and one reading on each side. `healthy` is the sensor's
    residual elsewhere, in widths. None if the fault is no line, or too long to rehearse.
    """
    length = len(residual) - 2
    if length <= SHORT or 3 * length > len(healthy) or np.isnan(residual).any():
        return None
    steps = np.arange(length + 2)
    starts = rng.integers(len(healthy) - length - 1, size=(REHEARSALS, 1))
    # The same fit on healthy stretches finds lines where there are none: those are its errors.
    cases = np.vstack([residual, healthy[starts + steps] * width])
    shapes = line(steps[1:], 1, length + 1)
    ends, _ = fit_shapes(shapes, cases[:, 1:] - kept * cases[:, :-1], width[1:], kept)
    lines = ends @ line(steps, 1, length + 1).T
    left = cases - lines
    misfit = np.mean(((left[:, 1:] - kept * left[:, :-1]) / width[1:]) ** 2, axis=1)
    if misfit[0] > MISFIT * np.median(misfit[1:]):
        return None
    few = 1 + 2 * length / len(healthy)  # a short record holds few different stretches
    return lines[0, 1:-1], few * float(np.quantile(np.abs(lines[1:, 1:-1]), COVERAGE))
