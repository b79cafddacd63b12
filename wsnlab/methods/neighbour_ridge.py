"""What each sensor should read by its neighbours: their median, refined by ridge regression."""

from typing import NamedTuple

import numpy as np

from wsnlab.methods.correlation_graph import LAGS, correlation_graph
from wsnlab.methods.median import median_of_present
from wsnlab.methods.ridge import robust_ridge
from wsnlab.methods.series import FEWEST, distance_to, interpolate, quantile, typical_size
from wsnlab.methods.shares import SMALL

SAMPLE = 1200  # steps to fit on: some forty for each weight
PENALTY = 30.0  # keeps a weight within about a fifth, unless the readings insist
OUTLYING = 4.0  # typical gaps from the median, past which a neighbour gets no more say
FADING = 24.0  # steps in which a silent neighbour's last residual is forgotten
PARTS = 7  # of the record, so that three may be faulty
EXACT = 1e-3  # of a swing: no estimate is taken to be better, even from a perfect copy
FRESH = 2  # steps for which a reading still vouches for its neighbours


class Comparison(NamedTuple):
    """Sensors beside their neighbours. The arrays are sensor x time, in the series' own unit.

    Attributes:
        neighbours: Each sensor's neighbours, as row numbers.
        swing: Each sensor's large change over a few steps, which makes sensors comparable.
        median: The neighbours' median, scaled and shifted to the sensor.
        estimate: The same after the ridge regression. A lone sensor's is its own median.
        residual: The reading less the estimate, studentised: shrunk as far as the silence of a
            close neighbour makes the estimate worse.
        scatter: The neighbours' mean distance from their median.
        witnesses: How many neighbours had a trusted reading.
        distrusted: The readings that were left out.
    """

    neighbours: list[np.ndarray]
    swing: np.ndarray
    median: np.ndarray
    estimate: np.ndarray
    residual: np.ndarray
    scatter: np.ndarray
    witnesses: np.ndarray
    distrusted: np.ndarray


def compare(
    series: np.ndarray,
    distrusted: np.ndarray,
    candidates: np.ndarray | None = None,
    earlier: Comparison | None = None,
) -> Comparison:
    """Estimate each row of `series` from the others, without the `distrusted` readings.

    An `earlier` comparison of the same series lends its rows to the sensors for which nothing
    has changed: neither their neighbours, nor what is distrusted of them or of those.
    """
    trusted = np.where(distrusted, np.nan, series)
    fresh = np.stack([_fresh(row) for row in trusted])
    neighbours = correlation_graph(fresh, candidates=candidates)
    swing = np.array([[_swing(row)] for row in fresh], series.dtype)
    fresh, trusted = fresh / swing, trusted / swing

    samples = [_sample(row) for row in trusted]
    shifts = [
        np.nan_to_num(median_of_present(trusted[sensor, steps] - fresh[near[:, None], steps]))
        for sensor, (near, steps) in enumerate(zip(neighbours, samples, strict=True))
    ]
    filled = np.stack(
        [_stand_in(trusted[i], fresh, near, shifts[i]) for i, near in enumerate(neighbours)]
    )
    median, estimate, scatter = (np.zeros_like(series) for _ in range(3))
    inflation = np.ones_like(series)
    witnesses, reporting = np.zeros(series.shape, np.int8), ~np.isnan(fresh)
    stale = np.ones(len(series), bool)
    if earlier:
        changed = (distrusted != earlier.distrusted).any(axis=1)
        for sensor, (near, before) in enumerate(zip(neighbours, earlier.neighbours, strict=True)):
            stale[sensor] = changed[[sensor, *near]].any() or set(near) != set(before)
    for sensor in np.flatnonzero(stale).tolist():
        near, steps = neighbours[sensor], samples[sensor]
        if not len(near) or len(steps) < FEWEST:
            median[sensor] = estimate[sensor] = quantile(trusted[sensor], 0.5)
            continue
        others = filled[near] + shifts[sensor][:, None]
        median[sensor] = median_of_present(others.T)
        gaps = others - median[sensor]
        scatter[sensor] = np.abs(gaps).mean(axis=0)
        estimate[sensor], parts = _refined(trusted[sensor], median[sensor], gaps, steps)
        errors = trusted[sensor, steps] - estimate[sensor, steps]
        inflation[sensor] = _inflation(parts, errors, ~reporting[near], steps)
        witnesses[sensor] = reporting[near].sum(axis=0, dtype=np.int8)
    for table in (median, estimate, scatter):
        table *= swing
    residual = np.divide(series - estimate, inflation, out=inflation)
    tables = median, estimate, residual, scatter, witnesses
    for table, kept in zip(tables, earlier[2:] if earlier else (), strict=False):
        table[~stale] = kept[~stale]
    return Comparison(neighbours, swing[:, 0], *tables, distrusted)


def _fresh(series: np.ndarray) -> np.ndarray:
    """The series with its brief gaps bridged, so that sensors out of step can be compared."""
    present = ~np.isnan(series)
    if present.all():
        return series
    usual_wait = quantile(np.diff(np.flatnonzero(present)).astype(float), 0.5)
    return np.where(distance_to(present) <= max(FRESH, usual_wait), interpolate(series), np.nan)


def _swing(series: np.ndarray) -> float:
    """A large slow change, in a typical part of the record: a long fault spoils only some parts."""
    parts = np.array_split(series[LAGS[-1] :] - series[: -LAGS[-1]], PARTS)
    return typical_size(np.array([typical_size(part, 0.85) for part in parts]), 0.5, default=1)


def _sample(series: np.ndarray) -> np.ndarray:
    steps = np.flatnonzero(~np.isnan(series))
    if len(steps) <= SAMPLE:
        return steps
    return np.sort(np.random.default_rng(0).choice(steps, SAMPLE, replace=False))


def _stand_in(
    series: np.ndarray, fresh: np.ndarray, near: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    """A sensor's series with estimates in its gaps, so that dropping out leaves no step."""
    gaps = np.isnan(series)
    if not (gaps.any() and len(near)):
        return interpolate(series)
    edged = np.flatnonzero(np.convolve(gaps, [1, 1, 1])[1:-1])
    median = np.full_like(series, np.nan)
    median[edged] = median_of_present(fresh[near[:, None], edged].T + shifts)
    residual = series - median
    remembered = interpolate(residual) * np.exp(-distance_to(~gaps) / FADING)
    return interpolate(np.where(gaps, median + remembered, series))


def _refined(
    target: np.ndarray, median: np.ndarray, gaps: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add to the median what ridge regression finds in the neighbours, a step either side too.

    Also give each neighbour's part in that, at the `steps` that are fitted.
    """
    limit = OUTLYING * typical_size(gaps[:, steps])
    centre = quantile(median[steps], 0.5)
    now = np.vstack([median - centre, gaps.clip(-limit, limit)])
    padded = np.hstack([now[:, :1], now, now[:, -1:]])
    lagged = [padded[:, :-2], now, padded[:, 2:]]
    # A large constant input is as good as an intercept that goes unpenalised.
    constant = np.full((1, len(steps)), 100, now.dtype)
    inputs = np.vstack([*(part[:, steps] for part in lagged), constant])
    weights = robust_ridge(inputs.T, (target - median)[steps], PENALTY).astype(now.dtype)
    by_lag = weights[:-1].reshape(len(lagged), -1)
    estimate = median + 100 * weights[-1] + sum(w @ x for w, x in zip(by_lag, lagged, strict=True))
    return estimate, (weights[:-1, None] * inputs[:-1]).reshape(*by_lag.shape, -1).sum(axis=0)[1:]


def _inflation(
    parts: np.ndarray, errors: np.ndarray, silent: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """How many times larger the errors get at each step, without the `silent` neighbours' parts."""
    lost = np.abs(parts).mean(axis=1) @ silent[:, steps]
    complete = lost <= quantile(lost, SMALL)  # the steps at which the estimate is at its best
    reliance = np.abs(parts[:, complete]).mean(axis=1) / (np.abs(errors[complete]).mean() + EXACT)
    return np.sqrt(1 + reliance.astype(errors.dtype) ** 2 @ silent)
