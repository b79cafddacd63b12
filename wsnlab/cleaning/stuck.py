"""Shorter runs of one value: stuck if the neighbours moved meanwhile, or if they end in a jump."""

import numpy as np

from wsnlab.cleaning.evidence import Evidence
from wsnlab.cleaning.flat import S, around, flat_runs, stillness
from wsnlab.cleaning.health import log_t

DEBUG = []


def stuck_runs(evidence: Evidence) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, stop and log odds of each run of one value."""
    track, health = evidence.track, evidence.health
    start, stop, rate, resting = flat_runs(track.values)
    length, end = stop - start, np.minimum(stop, evidence.count - 1)
    bustle = np.minimum(track.bustle, 3)
    sums = np.cumsum(bustle)
    during = (sums[stop - 1] - sums[start]) / (length - 1)
    total, steps = around(bustle[1:], start, stop)
    ratio = ((during + 0.05) / ((total + 1) / (steps + 1) + 0.05)).clip(0.2, 3)
    still = stillness(length, rate * ratio ** S["pr"], health.regularity * S["kmul"])

    kept = health.recall(length)
    wander = np.maximum(track.width[end] * np.sqrt(1 - kept**2), track.rounding[end])
    scale = np.maximum(evidence.jump_scale(end, evidence.after[end]), S["es"] * track.rounding[end])
    ending = evidence.returns(start, stop) - log_t(track.jump[end], scale, health.tails)
    ending *= (stop < evidence.count) & (track.elapsed[end] < 4)
    strayed = (track.residual[stop - 1] - kept * track.residual[start]) / wander
    strayed = (log_t(0 * strayed, 1) - log_t(strayed, 1)) * track.supported[stop - 1]
    scale = evidence.jump_scale(start, evidence.before[start])
    onset = np.logaddexp(0, evidence.size(evidence.surprise[start]) - evidence.healthy(start, scale) + S["on"]) * (start > 0)
    odds = np.where(resting, np.minimum(still, -8), still) + S["end"] * ending + S["lev"] * strayed + onset
    DEBUG.append((track, start, stop, np.c_[odds, still, ending, strayed, onset, resting, np.log(length), np.log(ratio), np.log(during+.05), np.log(rate)]))
    return start, stop, odds
