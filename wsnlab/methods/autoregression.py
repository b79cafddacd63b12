"""Fill gaps with a vector autoregression: each step's readings, predicted from the steps before.

With x_t = A_1 x_(t-1) + ... + A_p x_(t-p) + e_t, the likeliest missing readings are those that
make the innovations e_t smallest. That uses the past, the future and the other sensors at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import solveh_banded

from wsnlab.methods.ridge import fit_ridge, solve_ridge
from wsnlab.methods.series import distance_to, interpolate

INPUTS = 120  # sensors x lags: a few sensors can afford lags that span a day, and many cannot
MOST_LAGS = 48
STEPS_AN_INPUT = 10
PENALTY = 200.0  # on the other sensors' weights, for each step of lag
BLOCK = 768  # steps that share one model; sensors relate differently from season to season
LOOK_AHEAD = 128  # steps past a block, so that a gap which crosses its end still meets a reading
WHOLE_RECORD = 0.6  # its say in a block's model, in blocks
LONG_GAP = 40  # steps from a sensor's nearest reading, by which that says little
ROUNDS = 2  # of fitting and filling; only the last fits each block apart


class Autoregression(NamedTuple):
    """The mean, the matrices I, -A_1, ..., -A_p, and the covariance of the innovations."""

    mean: np.ndarray
    matrices: np.ndarray
    covariance: np.ndarray


def impute(values: np.ndarray, most_lags: int = MOST_LAGS) -> np.ndarray:
    """Time x sensor `values` with every gap filled. Each sensor needs some readings."""
    steps, sensors = values.shape
    affordable = min(INPUTS, steps // STEPS_AN_INPUT) // sensors
    order = int(np.clip(affordable, 2, most_lags))
    centre, scale = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    scores = (values - centre) / np.where(scale > 0, scale, 1)
    # The steps before the first and after the last count as missing.
    scores = np.pad(scores, ((2 * order, 2 * order), (0, 0)), constant_values=np.nan)
    gaps, x = np.isnan(scores), _first_guess(scores)
    starts = np.arange(order, len(x) - order, BLOCK)
    variance = np.diff(x, axis=0).var(axis=0) / 4  # a first guess at the innovations'
    for last in [False] * (ROUNDS - 1) + [True]:
        moments = _moments(x, gaps, order)
        model = fit(moments.sum(axis=0), variance)
        variance = np.diag(model.covariance)
        for number, start in enumerate(starts):
            window = slice(start - order, start + BLOCK + LOOK_AHEAD + order)
            if not gaps[start : start + BLOCK].any():
                continue
            if last and len(starts) > 1:
                nearness = np.exp(-0.5 * (np.arange(len(starts)) - number) ** 2)
                model = fit(
                    np.tensordot(nearness + WHOLE_RECORD / len(starts), moments, 1), variance
                )
            x[window] = fill(x[window], gaps[window], model)
    return np.where(np.isnan(values), centre + scale * x[2 * order : -2 * order], values)


def fit(moments: np.ndarray, variance: np.ndarray) -> Autoregression:
    """Ridge regression of each sensor on the steps before, from the sums that `_moments` gives.

    The smaller a sensor's innovations' `variance`, the larger its weights may grow.
    """
    sensors = len(variance)
    count, sums = moments[-1, -1], moments[-1, :-1]
    gram = moments[:-1, :-1] - np.outer(sums, sums) / count
    now, before = slice(sensors), slice(sensors, None)
    lag, sensor = np.divmod(np.arange(len(gram) - sensors), sensors)
    penalties = np.where(sensor == np.arange(sensors)[:, None], 1, PENALTY * (lag + 1))
    penalties = penalties * (variance[:, None] + 1e-6)
    weights = solve_ridge(gram[before, before], gram[now, before], penalties)
    to_innovation = np.hstack([np.eye(sensors), -weights])
    covariance = to_innovation @ gram @ to_innovation.T / count
    covariance += np.diag(np.diag(covariance) * sensors / count + 1e-8)  # as unsure as it is short
    matrices = to_innovation.reshape(sensors, -1, sensors).swapaxes(0, 1)
    return Autoregression(sums[now] / count, matrices, covariance)


def fill(x: np.ndarray, gaps: np.ndarray, model: Autoregression) -> np.ndarray:
    """The likeliest values at the `gaps`. The first and last p steps are taken as they are.

    A reading is tied only to those within p steps, so the equations form a narrow band.
    """
    order, sensors = len(model.matrices) - 1, x.shape[1]
    step, sensor = np.nonzero(gaps[order:-order])
    if not len(step):
        return x
    # ties[d] links each step's readings to those d steps later; the last is 0, for all beyond.
    flat, weighted = (
        np.hstack(list(model.matrices)),
        np.linalg.inv(model.covariance) @ model.matrices,
    )
    products = (flat.T @ np.hstack(list(weighted))).reshape(order + 1, sensors, -1, sensors)
    ties = np.stack([np.trace(products, -d, 0, 2) for d in range(order + 2)])
    innovations = lagged(x - model.mean, order) @ flat.T
    slope = np.zeros((len(x) - 2 * order, sensors))  # of the squared innovations, at each reading
    for lag, matrix in enumerate(weighted):
        slope += innovations[lag : lag + len(slope)] @ matrix

    width = int((np.searchsorted(step, step + order, "right") - np.arange(len(step))).max())
    code = np.append(step * sensors + sensor, np.full(width - 1, len(x) * sensors))
    later = sliding_window_view(code, width) - sensors * step[:, None]
    by_sensor = ties.swapaxes(0, 1).reshape(sensors, -1)
    band = by_sensor[sensor[:, None], later.clip(max=by_sensor.shape[1] - 1)]
    filled = x.copy()
    filled[step + order, sensor] -= solveh_banded(band.T, slope[step, sensor], lower=True)
    return filled


def lagged(x: np.ndarray, order: int) -> np.ndarray:
    """A row for each step from `order` on: its readings, then those of the steps before it."""
    return sliding_window_view(x, order + 1, axis=0)[..., ::-1].mT.reshape(len(x) - order, -1)


def _moments(x: np.ndarray, gaps: np.ndarray, order: int) -> np.ndarray:
    """Each block's sums of products of the lagged readings and a constant 1.

    A step counts by the share of its readings that are real, and less if they leap.
    """
    jumps, real = np.diff(x, axis=0, prepend=x[:1]) ** 2 * ~gaps, (~gaps).mean(axis=1)
    usual = jumps.sum(axis=0) / (~gaps).sum(axis=0) + 1e-12
    say = real / (1 + (jumps / usual).mean(axis=1) / (2 * real + 1e-12))
    moments = []
    for start in range(order, len(x) - order, BLOCK):
        rows = lagged(x[start - order : start + BLOCK], order)
        rows = np.column_stack([rows, np.ones(len(rows))]) * np.sqrt(
            say[start : start + BLOCK, None]
        )
        moments.append(rows.T @ rows)
    return np.array(moments)


def _first_guess(scores: np.ndarray) -> np.ndarray:
    """Each sensor's share of the network's mean, plus a straight line for the rest."""
    present, readings = ~np.isnan(scores), np.nan_to_num(scores)
    count = present.sum(axis=1)
    mean = interpolate(readings.sum(axis=1) / np.where(count > 0, count, np.nan))
    shared = np.outer(mean, mean @ readings / (mean**2 @ present + 1e-12))
    guess = shared + np.column_stack([interpolate(rest) for rest in (scores - shared).T])
    # Over a long gap such a line strays, and the model would learn from it: regress instead.
    for sensor, distance in enumerate(map(distance_to, present.T)):
        if len(present.T) > 1 and distance.max() > LONG_GAP:
            rows = np.flatnonzero(present[:, sensor])
            rows, others = rows[:: len(rows) // BLOCK + 1], np.delete(guess, sensor, axis=1)
            weights, intercept = fit_ridge(others[rows], scores[rows, sensor], len(rows) / 100)
            line = others @ weights + intercept
            rest = interpolate(scores[:, sensor] - line)
            guess[:, sensor] = line + rest * np.exp(-distance / LONG_GAP)
    return guess
