"""What a sensor should read, by ridge regression on whichever neighbours can be trusted."""

import numpy as np

from wsnlab.cleaning.scale import spread
from wsnlab.methods.ridge import fit_ridge

FEWEST = 12  # healthy rows to learn from
MOST = 8000  # rows to learn from: more would only take longer


L = dict(pen=30.0)
def level_estimate(
    neighbours: np.ndarray, values: np.ndarray, healthy: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`regress`, improved by how the neighbours are changing: weather reaches some of them first."""
    estimate, doubt = regress(neighbours, values, healthy)
    residual = values - estimate
    rows = np.flatnonzero(healthy & ~np.isnan(residual))
    if len(rows) < 5 * FEWEST or not L["pen"]:
        return estimate, doubt
    rows = rows[:: 1 + len(rows) // MOST]
    changes = np.nan_to_num(np.diff(neighbours, axis=0, prepend=np.nan, append=np.nan))
    size = spread(changes[rows][changes[rows] != 0]) or 1
    changes = (changes / size).clip(-3, 3)
    trends = np.hstack([changes[:-1], changes[1:]])
    limit = 3 * spread(residual[rows])
    weights, _ = fit_ridge(trends[rows], residual[rows].clip(-limit, limit), L["pen"] + len(rows) * L.get("rel", 0))
    return estimate + trends @ weights, doubt


def regress(
    inputs: np.ndarray, target: np.ndarray, healthy: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Estimate `target` at every row from the `inputs` that are not NaN there.

    Each set of available neighbours has its own weights, all solved from one covariance matrix
    of the `healthy` rows. Returns the estimate, NaN where no neighbour is available, and its
    doubt: the size of its error, as a multiple of the error with every neighbour.
    """
    present = ~np.isnan(inputs)
    pattern = present @ (1 << np.arange(inputs.shape[1]))  # each row's neighbours, as bits
    rows = np.flatnonzero(healthy & (pattern > 0))
    if len(rows) < FEWEST:
        return np.full(len(target), np.nan), np.ones(len(target))
    rows = rows[:: 1 + len(rows) // MOST]
    centre, covariance = _moments(np.column_stack([_filled(inputs[rows]), target[rows]]))

    patterns = np.flatnonzero(np.bincount(pattern))
    used = patterns[:, None] >> np.arange(inputs.shape[1]) & 1
    used &= present[rows].sum(axis=0) >= FEWEST
    weights, variance = _solve(covariance, used, len(rows))
    which = np.searchsorted(patterns, pattern)
    centred = np.where(present, inputs - centre[:-1], 0)
    estimate = centre[-1] + np.einsum("tk,tk->t", centred, weights[which])
    estimate[~used.any(axis=1)[which]] = np.nan
    return estimate, np.sqrt(variance / variance.min())[which]


def _solve(covariance: np.ndarray, used: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights and error variance for each row of `used`. The target is the last column."""
    among, towards, total = covariance[:-1, :-1], covariance[:-1, -1], covariance[-1, -1]
    identity = np.eye(len(among))
    exact = np.linalg.solve(among + identity * (1e-9 * np.diag(among) + 1e-12), towards)
    # A prior belief that weights are about 0.1 in size, worth less the more rows there are.
    penalty = 100 * max(total - exact @ towards, 0) / rows + 1e-9 * np.diag(among) + 1e-12
    gram = among * used[:, :, None] * used[:, None, :] + identity * penalty
    weights = np.linalg.solve(gram, (towards * used)[..., None])[..., 0]
    return weights, np.maximum(total - weights @ towards, 1e-12)


def _moments(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and covariance, refitted with less weight on rows whose last column fits badly."""
    errors = table[:, -1] - np.median(table[:, :-1], axis=1)
    errors -= np.median(errors)
    for _ in range(2):
        trust = 1 / (1 + (errors / (3 * spread(errors) + 1e-9)) ** 4)
        centre = trust @ table / trust.sum()
        centred = table - centre
        covariance = (centred.T * trust) @ centred / trust.sum()
        weights, _ = _solve(covariance, np.ones((1, table.shape[1] - 1)), len(table))
        errors = centred[:, -1] - centred[:, :-1] @ weights[0]
    return centre, covariance


def _filled(inputs: np.ndarray) -> np.ndarray:
    """For learning only: a missing neighbour reads the others' mean plus its usual gap from it."""
    present = ~np.isnan(inputs)
    known = np.where(present, inputs, 0)
    bias = np.zeros(inputs.shape[1])
    for _ in range(2):
        common = (known.sum(axis=1) - present @ bias) / present.sum(axis=1)
        bias = (known.sum(axis=0) - common @ present) / np.maximum(present.sum(axis=0), 1)
    return np.where(present, inputs, common[:, None] + bias)
