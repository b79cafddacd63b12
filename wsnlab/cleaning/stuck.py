"""Shorter runs of one value: stuck if the neighbours moved meanwhile, or if they end in a jump."""

import numpy as np

from wsnlab.cleaning.flat import flat_runs, stillness
from wsnlab.cleaning.health import log_t
from wsnlab.cleaning.shift import Shift
from wsnlab.cleaning.track import GAP

RESTING = -14.0  # the most that length alone says for a run in darkness or saturation


def stuck_runs(shift: Shift) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, stop and log odds of each run of one value."""
    evidence = shift.evidence
    track, health = evidence.track, evidence.health
    start, stop, rate, resting, _ = flat_runs(track.values)
    length, end = stop - start, evidence.end(stop)
    still = stillness(length, rate, health.regularity)
    still = np.where(resting, np.minimum(still, RESTING), still)

    # A healthy run ends with the smallest step; a stuck one jumps to where it should have been.
    step = np.maximum(evidence.jump_scale(end, evidence.after[end]), 0.8 * track.rounding[end])
    ending = evidence.resumes(start, stop) - log_t(track.jump[end], step, health.tails)
    ending *= (stop < evidence.count) & (track.elapsed[end] < GAP) & ~resting

    kept = health.kept(length)
    wander = np.maximum(track.width[stop - 1] * np.sqrt(1 - kept**2), track.rounding[end])
    strayed = (track.residual[stop - 1] - kept * track.residual[start]) / wander
    left_behind = (log_t(0 * strayed, 1) - log_t(strayed, 1)) * track.supported[stop - 1]

    odds = still + ending + left_behind
    # A stuck run is often a shift as well, and must not lose its readings to that account.
    spell = np.maximum(*(shift.spell(start, stop, side) for side in (1, -1)))
    return start, stop, odds + (odds > 0) * np.maximum(spell, 0)
