"""Estimate the readings that were faulty or missing, each with a 90% interval."""

import numpy as np

from wsnlab.cleaning.estimate import FEWEST
from wsnlab.faults import runs

COVERAGE = 0.9
REHEARSALS = 2000  # healthy readings hidden to size one sensor's intervals
LONGEST_BLIND = 3  # steps that may be interpolated with no neighbour
STRAIGHT = np.linspace(1, 0, 1001)  # a memory under which a bridge is a straight line


def repair(
    values: np.ndarray,
    estimate: np.ndarray,
    held_out: np.ndarray,
    doubt: np.ndarray,
    memory: np.ndarray,
    clock: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A value and an interval's half-width for each NaN in `values`; NaN if nothing supports one.

    The value is the neighbours' `estimate` plus what remains of the residual on either side.
    """
    filled, margin = np.full((2, len(values)), np.nan)
    rows = np.flatnonzero(np.isnan(values) & ~np.isnan(estimate))
    ends, lags = _anchors((values - estimate) / doubt, rows, clock)
    guess, size = bridge(ends, lags, memory)
    filled[rows] = estimate[rows] + doubt[rows] * guess
    margin[rows] = doubt[rows] * size * _rehearse((values - held_out) / doubt, lags, memory, rng)

    rows = np.flatnonzero(np.isnan(values) & np.isnan(estimate))
    ends, lags = _anchors(values, rows, clock)
    near = lags.sum(axis=0) <= LONGEST_BLIND + 1
    if near.any():
        rows, middle = rows[near], np.nanmedian(values)
        guess, size = bridge(ends[:, near] - middle, lags[:, near], STRAIGHT)
        filled[rows] = middle + guess
        margin[rows] = size * _rehearse(values - middle, lags[:, near], STRAIGHT, rng)
    return np.where(np.isnan(margin), np.nan, filled), margin


def bridge(ends: np.ndarray, lags: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best linear guess at a residual from two others, and the relative size of its error.

    `ends` holds the residuals before and after, NaN if there is none, and `lags` their distances.
    `memory` is the residual's autocorrelation by lag.
    """
    spans = np.minimum([*lags, lags.sum(axis=0)], len(memory) - 1).astype(int)
    known = ~np.isnan(ends)
    links = memory[spans[:2]] * known
    # A measured memory can contradict itself, so two ends are never taken as less alike than this.
    across = np.maximum(memory[spans[2]] * known.all(axis=0), links.prod(axis=0) ** 1.2)
    weights = (links - across * links[::-1]) / (1 - across**2)
    unexplained = np.maximum(1 - np.sum(weights * links, axis=0), (1 - memory[1]) / 4)
    return np.sum(weights * np.nan_to_num(ends), axis=0), np.sqrt(unexplained)


def limits(healthy: np.ndarray, skewed: bool) -> tuple[float, float]:
    """What no replacement may pass: a floor or ceiling that the sensor rests at, else infinity.

    A skewed quantity that is never negative, such as a concentration, has a floor of zero.
    """
    healthy = healthy[~np.isnan(healthy)]
    if not len(healthy):
        return -np.inf, np.inf
    low, high = healthy.min(), healthy.max()

    def rests_at(end: float) -> bool:
        """One calm spell at the top of a short record is no ceiling; a limit is met repeatedly."""
        there = healthy == end
        again = end == 0 or len(runs(there)) >= 3
        return again and there.sum() > max(FEWEST, len(healthy) / 50)

    otherwise = 0 if skewed and low > -1e-9 * high else -np.inf
    return low if rests_at(low) else otherwise, high if rests_at(high) else np.inf


def _anchors(
    series: np.ndarray, rows: np.ndarray, clock: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest known value before and after each of `rows`, and the steps to them."""
    known = np.flatnonzero(~np.isnan(series))
    sides = np.searchsorted(known, rows) + np.array([[0], [1]])
    ends = np.pad(series[known], 1, constant_values=np.nan)[sides]
    times = np.pad(clock[known], 1, constant_values=np.inf)[sides]
    return ends, np.maximum(np.abs(times - clock[rows]).round(), 1)


def _rehearse(
    series: np.ndarray, lags: np.ndarray, memory: np.ndarray, rng: np.random.Generator
) -> float:
    """Hide healthy readings behind gaps like the real ones: how many sizes cover 90% of errors?"""
    known = np.flatnonzero(~np.isnan(series))
    if not lags.size or len(known) < FEWEST:
        return np.nan
    hidden = rng.choice(known, REHEARSALS)
    gaps = lags[:, rng.integers(lags.shape[1], size=REHEARSALS)]
    sides = np.clip(hidden + gaps * [[-1], [1]], -1, len(series)).astype(int)
    guess, size = bridge(np.append(series, np.nan)[sides], gaps, memory)
    few = 1 + min(4 * gaps.min(axis=0).mean() / len(known), 0.5)  # a short record has few such gaps
    return few * float(np.quantile(np.abs(series[hidden] - guess) / size, COVERAGE))
