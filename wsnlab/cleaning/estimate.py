"""What a sensor should read, by ridge regression on whichever neighbours can be trusted.

`neighbours` is row x neighbour, NaN where one is missing or distrusted. An estimate comes with its
doubt: the size of its error there, as a multiple of the usual.
"""

import numpy as np

from wsnlab.cleaning.scale import spread
from wsnlab.methods.median import median_of_present
from wsnlab.methods.ridge import fit_ridge

FEWEST = 12  # healthy rows to learn from
CUT = 3.0  # spreads of error at which a row counts half in the fit
MOST = 6000  # rows to learn from: more would only take longer


def estimate_level(
    neighbours: np.ndarray, values: np.ndarray, healthy: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`regress`, improved by how the neighbours are changing and by how well they agree."""
    estimate, doubt = regress(neighbours, values, healthy)
    residual = values - estimate
    rows = _some(healthy & ~np.isnan(residual))
    if len(rows) < 5 * FEWEST:
        return estimate, doubt
    estimate += _lead_or_lag(neighbours, residual, rows)
    return estimate, doubt * _discord(neighbours - estimate[:, None], rows)


def held_out_estimate(neighbours: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each reading's estimate by a model that did not learn from its block of the record."""
    known = ~np.isnan(values)
    odd = (12 * np.cumsum(known) // (known.sum() + 1)) % 2 == 1
    from_even, from_odd = (estimate_level(neighbours, values, known & x)[0] for x in (~odd, odd))
    return np.where(odd, from_even, from_odd)


def regress(
    neighbours: np.ndarray, target: np.ndarray, healthy: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Estimate `target` at every row; NaN where no neighbour is available.

    Each set of available neighbours has weights of its own, all solved from one covariance
    matrix of the `healthy` rows.
    """
    present, bits = ~np.isnan(neighbours), np.arange(neighbours.shape[1])
    pattern = present @ (1 << bits)  # each row's set of neighbours, as a number
    rows = _some(healthy & (pattern > 0))
    if len(rows) < FEWEST:
        return np.full(len(target), np.nan), np.ones(len(target))
    centre, covariance = _moments(np.column_stack([_filled(neighbours[rows]), target[rows]]))

    patterns = np.flatnonzero(np.bincount(pattern))
    used = (patterns[:, None] >> bits & 1) * (present[rows].sum(axis=0) >= FEWEST)
    weights, variance = _solve(covariance, used, len(rows))
    weights[~used.any(axis=1)] = np.nan
    which = np.searchsorted(patterns, pattern)
    centred = np.where(present, neighbours - centre[:-1], 0)
    estimate = centre[-1] + np.einsum("tk,tk->t", centred, weights[which])
    return estimate, np.sqrt(variance / variance.min())[which]


def _some(usable: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(usable)
    return rows[:: 1 + len(rows) // MOST]


def _solve(covariance: np.ndarray, used: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights and error variance for each row of `used`. The target is the last column."""
    among, towards, total = covariance[:-1, :-1], covariance[:-1, -1], covariance[-1, -1]
    least = np.diag(1e-9 * np.diag(among) + 1e-12)  # two neighbours may be exact copies
    unexplained = max(total - towards @ np.linalg.solve(among + least, towards), 0)
    # The penalty is a belief that weights are about 0.1 in size, which more rows overrule.
    penalty = least + np.eye(len(among)) * 100 * unexplained / rows
    gram = among * used[:, :, None] * used[:, None, :] + penalty
    weights = np.linalg.solve(gram, (towards * used)[..., None])[..., 0]
    return weights, np.maximum(total - weights @ towards, 1e-12)


def _moments(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and covariance, with little weight on the rows whose last column fits badly."""
    gaps = table[:, -1] - median_of_present(table[:, :-1])
    usable = ~_displaced(table, gaps)
    table, gaps = table[usable], gaps[usable]
    # Two first guesses that an offset cannot bend: the median, and weights fitted to changes.
    changes = table[3:] - table[:-3]
    guesses = gaps, _errors(table, changes.T @ changes / len(changes))
    errors = min((guess - np.median(guess) for guess in guesses), key=spread)
    for _ in range(2):
        trust = 1 / (1 + (errors / (CUT * spread(errors) + 1e-9)) ** 6)
        centre = trust @ table / trust.sum()
        centred = table - centre
        covariance = (centred.T * trust) @ centred / trust.sum()
        errors = _errors(centred, covariance)
    return centre, covariance


def _displaced(table: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """True in long pieces between sharp jumps that lie well apart from the rest of the record.

    Weights that were free to fit such a piece would explain much of its offset away.
    """
    jumps = np.diff(gaps)
    cuts = np.flatnonzero(np.append(True, np.abs(jumps) > 10 * spread(jumps)))
    lengths = np.diff(cuts, append=len(table))
    means = np.repeat(np.add.reduceat(table, cuts) / lengths[:, None], lengths, axis=0)
    within = table - means
    covariance = within.T @ within / len(table)
    level = _errors(means, covariance)
    apart = np.abs(level - np.quantile(level, 0.5, method="lower"))
    long = np.repeat(lengths > len(table) / 8, lengths)
    return long & (apart > 4 * spread(_errors(within, covariance)))


def _errors(table: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    (weights,), _ = _solve(covariance, np.ones((1, table.shape[1] - 1)), len(table))
    return table[:, -1] - table[:, :-1] @ weights


def _filled(neighbours: np.ndarray) -> np.ndarray:
    """For learning only: a missing neighbour reads the others' mean plus its usual gap from it."""
    present = ~np.isnan(neighbours)
    known = np.where(present, neighbours, 0)
    bias = np.zeros(neighbours.shape[1])
    for _ in range(2):
        common = (known.sum(axis=1) - present @ bias) / present.sum(axis=1)
        bias = (known.sum(axis=0) - common @ present) / np.maximum(present.sum(axis=0), 1)
    return np.where(present, neighbours, common[:, None] + bias)


def _lead_or_lag(neighbours: np.ndarray, residual: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The part of the residual due to weather that reaches some neighbours earlier or later."""
    changes = np.diff(neighbours, axis=0, prepend=np.nan, append=np.nan)
    size = spread(changes[rows][np.abs(changes[rows]) > 0]) or 1
    changes = np.where(np.isnan(changes), 0, (changes / size).clip(-3, 3))
    limit = 3 * spread(residual[rows])
    trends = np.hstack([changes[rows], changes[rows + 1]])
    weights, _ = fit_ridge(trends, residual[rows].clip(-limit, limit), penalty=30)
    before, after = np.split(weights, 2)
    return changes[:-1] @ before + changes[1:] @ after


def _discord(gaps: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A factor on the doubt: where the neighbours differ more than usual, so may this sensor."""
    present = ~np.isnan(gaps)
    usual = np.nansum(gaps[rows], axis=0) / np.maximum(present[rows].sum(axis=0), 1)
    count = present.sum(axis=1)
    discord = np.where(present, np.abs(gaps - usual), 0).sum(axis=1) / np.maximum(count, 1)
    relative = (discord / (np.median(discord[rows]) + 1e-12) + 0.5) / 1.5
    return np.where(count > 2, relative.clip(0.5, 10) ** 0.6, 1)
