"""Estimate the readings that were faulty or missing, each with a 90% interval."""

import numpy as np

COVERAGE = 0.9
REHEARSALS = 2000  # healthy readings hidden to calibrate a sensor's intervals
LONGEST_BLIND = 3  # steps that may be interpolated without a neighbour
WALK = 1 - np.arange(1001) / 1000  # a memory under which a bridge is a straight line


def repair(
    values: np.ndarray,
    estimate: np.ndarray,
    doubt: np.ndarray,
    memory: np.ndarray,
    clock: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A value and an interval's half-width for each NaN in `values`; NaN where nothing supports one.

    The value is the neighbours' `estimate` plus what remains of the residual on either side.
    """
    filled, margin = np.full((2, len(values)), np.nan)
    wanted = np.isnan(values)
    rows = np.flatnonzero(wanted & ~np.isnan(estimate))
    residual = (values - estimate) / doubt
    bridged, reach = _calibrated(residual, rows, *_anchors(residual, rows, clock), memory, rng)
    filled[rows], margin[rows] = estimate[rows] + doubt[rows] * bridged, doubt[rows] * reach

    rows = np.flatnonzero(wanted & np.isnan(estimate))
    ends, lags = _anchors(values, rows, clock)
    near = lags.sum(axis=0) <= LONGEST_BLIND + 1
    if near.any():
        rows, middle = rows[near], np.nanmedian(values)
        bridged, margin[rows] = _calibrated(
            values - middle, rows, ends[:, near] - middle, lags[:, near], WALK, rng
        )
        filled[rows] = middle + bridged
    return np.where(np.isnan(margin), np.nan, filled), margin


def bridge(ends: np.ndarray, lags: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best linear guess at a residual from two others, and its error's relative size.

    `ends` holds the residuals before and after, NaN if there is none, and `lags` their distances.
    """
    spans = np.minimum([*lags, lags.sum(axis=0)], len(memory) - 1).astype(int)
    known = ~np.isnan(ends)
    links = memory[spans[:2]] * known
    # An estimated memory can contradict itself; two ends cannot be less alike than this.
    across = np.clip(memory[spans[2]] * known.all(axis=0), links.prod(axis=0) ** 1.2, 0.9999)
    weights = (links - across * links[::-1]) / (1 - across**2)
    unexplained = np.maximum(1 - np.sum(weights * links, axis=0), (1 - memory[1]) / 4 + 1e-9)
    return np.sum(weights * np.nan_to_num(ends), axis=0), np.sqrt(unexplained)


def _anchors(series: np.ndarray, rows: np.ndarray, clock: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest known value before and after each of `rows`, and the steps to them."""
    known = np.flatnonzero(~np.isnan(series))
    sides = np.searchsorted(known, rows) + np.array([[0], [1]])
    ends = np.pad(series[known], 1, constant_values=np.nan)[sides]
    times = np.pad(clock[known], 1, constant_values=1e15)[sides]
    return ends, np.maximum(np.abs(times - clock[rows]).round(), 1)


def _calibrated(
    series: np.ndarray,
    rows: np.ndarray,
    ends: np.ndarray,
    lags: np.ndarray,
    memory: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Bridge `rows`, and size the intervals by rehearsing the same gaps on healthy readings."""
    known = np.flatnonzero(~np.isnan(series))
    if not len(rows) or len(known) < 10:
        return np.full(len(rows), np.nan), np.full(len(rows), np.nan)
    hidden = rng.choice(known, REHEARSALS)
    gaps = lags[:, rng.integers(len(rows), size=REHEARSALS)]
    sides = np.clip(hidden + gaps * [[-1], [1]], -1, len(series)).astype(int)
    guess, size = bridge(np.append(series, np.nan)[sides], gaps, memory)
    stretch = np.quantile(np.abs(series[hidden] - guess) / size, COVERAGE)
    guess, size = bridge(ends, lags, memory)
    return guess, stretch * size
