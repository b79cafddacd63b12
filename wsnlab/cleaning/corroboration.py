"""First do no harm: the detector's word alone makes a reading suspect, and only evidence faulty."""

import numpy as np

from wsnlab.cleaning.result import FAULTY, GOOD, NOT_JUDGED, SUSPECT
from wsnlab.faults import runs
from wsnlab.methods.median import median_of_present
from wsnlab.methods.neighbour_ridge import Comparison
from wsnlab.methods.series import quantile, run_lengths, typical_size
from wsnlab.methods.shift import doubted_by_step, has_trend, is_habit

FEWEST = 24  # readings; fewer show no habits to break
# The detector's probabilities. On the training records, a segment below SURE was a false alarm
# about as often as not, unless it was witnessed, and brief or sharp-edged.
PLAUSIBLE, LIKELY, LIKELIER, SURE = 0.1, 0.5, 0.6, 0.85
BRIEF, FLAT = 3, 6  # readings: the most in a spike, and the fewest equal ones in a stuck run
PLAIN = 3.0  # times what is large for a healthy sensor: no longer a matter of doubt
ABSURD = 30.0  # times the highest healthy reading anywhere near: no event is so large
WEAK = 0.75  # the residual's size over the sensor's own: such neighbours count as one witness
NEAR = 0.02  # of the healthy range: as good as on its floor or ceiling
PASSING, LASTING, RESTING, HALF = 0.05, 0.1, 0.35, 0.4  # shares of a record


def corroborate(
    sensor: int, values: np.ndarray, series: np.ndarray, chances: np.ndarray, comparison: Comparison
) -> np.ndarray:
    """One sensor's flags at its present readings.

    The arrays hold every sensor's readings, the same standardised, and the detector's verdicts.
    """
    present = ~np.isnan(series[sensor])
    x, witnesses = series[sensor, present], comparison.witnesses[sensor, present]
    if len(x) < FEWEST or x.min() == x.max():
        return np.full(len(x), NOT_JUDGED, np.int8)
    near, (p, flat) = comparison.neighbours[sensor], _by_runs(x, chances[sensor, present])
    if len(near) > 2:  # flat while most neighbours are faulty: the logger has frozen
        shared = median_of_present(chances[near[:, None], np.flatnonzero(present)[flat]].T)
        p[flat] = np.maximum(p[flat], shared > LIKELY)
    residual, found = x - comparison.estimate[sensor, present], p > LIKELY
    large, scatter = typical_size(residual[~found], 0.9), comparison.scatter[sensor, present]
    disagrees = np.abs(residual) > PLAIN * np.maximum(large, scatter)
    flags = np.where(witnesses > 0, GOOD, NOT_JUDGED).astype(np.int8)
    flags[(p > PLAUSIBLE) | _leaps(x) | (disagrees & (witnesses > 0))] = SUSPECT
    # The detector looks for a faulty minority. These are records that it cannot divide so.
    rest, plain = np.flatnonzero(~found & (witnesses > 0)), x - comparison.median[sensor, present]
    flags[rest[doubted_by_step(residual[rest])]] = SUSPECT
    if has_trend(plain[rest], PLAIN * scatter.mean()):
        flags[:] = SUSPECT
    if not found.any():
        return flags

    own, others = values[sensor, present], values[near][:, present]
    weak = large > WEAK * typical_size(x[~found] - quantile(x[~found], 0.5), 0.9)
    faulty = _evidence(own, residual, witnesses.clip(max=1 if weak else None), p, flat, disagrees)
    if np.mean(found & flat) < HALF:  # or else it is not resting, but dead
        faulty &= ~_may_be_an_event(own, others, found, flat, weak or not len(others))
    disputed, all_of_it = _disputed(own, others, found & ~flat, ~found)
    flags[:] = SUSPECT if all_of_it else flags
    flags[faulty & (flat | (not disputed))] = FAULTY
    return flags


def _by_runs(x: np.ndarray, p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One probability for a whole run of equal readings; and True in the unusually long runs."""
    values, lengths = run_lengths(x)
    starts = lengths.cumsum() - lengths
    by_run = (np.add.reduceat(p, starts) / lengths + np.maximum.reduceat(p, starts)) / 2
    # Coarse rounding makes long runs too. Those on a floor or a ceiling say nothing of that.
    usual = (by_run < PLAUSIBLE) & (values > values.min()) & (values < values.max())
    long = max(FLAT, PLAIN * quantile(lengths[usual] * 1.0, 0.9))
    p = np.where(np.repeat(lengths >= FLAT, lengths), np.repeat(by_run, lengths), p)
    return p, np.repeat(lengths >= long, lengths)


def _leaps(x: np.ndarray) -> np.ndarray:
    """True where one reading leaps far from both of the readings beside it."""
    change = np.diff(x, prepend=x[0], append=x[-1])
    there, back = change[:-1], -change[1:]
    far = np.minimum(np.abs(there), np.abs(back)) > 2 * PLAIN * typical_size(change, 0.9)
    return far & (there * back > 0)


def _evidence(
    own: np.ndarray,
    residual: np.ndarray,
    witnesses: np.ndarray,
    p: np.ndarray,
    flat: np.ndarray,
    disagrees: np.ndarray,
) -> np.ndarray:
    """True in the segments that two neighbours witnessed, or that no real process would make."""
    found, backed = p > LIKELY, np.zeros(len(own), bool)
    low, high = (quantile(own[~found], share) for share in (0, 1))
    beyond = np.maximum(low - own, own - high)  # below 0 within the healthy range
    # Switched off, shut or saturated: flat, but for a reason.
    at_limit = ((own == own.min()) | (own == own.max())) & (beyond <= LASTING * (high - low))
    at_rest = (flat & (own == 0)) | (at_limit & (flat | (beyond == 0)))
    dead = flat & disagrees & ~at_limit  # at a 0 that it never otherwise comes near
    jumps = np.abs(np.diff(residual, prepend=-np.inf, append=np.inf))  # the ends count as sharp
    sharp = jumps > PLAIN * typical_size(jumps[1:-1][~found[1:]], 0.9)
    for start, stop in runs(found):
        span = slice(start, stop)
        seen_by, brief = np.median(witnesses[span]), stop - start <= BRIEF
        edges = sharp[max(start - 1, 0) : start + 2].any() and sharp[stop - 1 : stop + 2].any()
        plain = (seen_by >= 2 and (brief or edges)) or flat[span].sum() > HALF * len(p)
        if p[span].mean() < (LIKELIER if plain else SURE):
            continue
        far = np.median(beyond[span]) > high - low
        if brief and not edges and np.abs(residual[span]).max() < LASTING:
            continue  # small beside both the sensor's jitter and its spread, which is 1
        if not brief and stop - start < PASSING * len(p) and is_habit(residual, span, disagrees):
            backed[span] = flat[span]
            continue
        backed[span] = flat[span] | (seen_by >= 2 or (edges and (seen_by >= 1 or brief or far)))
        backed[span] &= ~at_rest[span] | (dead[span] & (seen_by >= 1))
    return backed


def _may_be_an_event(
    own: np.ndarray, others: np.ndarray, found: np.ndarray, flat: np.ndarray, alone: bool
) -> np.ndarray:
    """True where a sensor that mostly rests may be reading a lamp, a kettle or a local shower."""
    healthy = own[~found]
    floor, top = quantile(healthy, 0.02), quantile(healthy, 1)
    active = ~found & (own > floor + NEAR * (top - floor))
    # On standby there is only jitter, around next to nothing.
    jitter = typical_size(healthy - quantile(healthy, 0.5)) <= 2 * typical_size(np.diff(healthy))
    standby = alone and jitter and abs(top) < np.max(own) / PLAIN**2
    if not standby and active.sum() > (1 - RESTING) * len(healthy):
        return np.zeros(len(own), bool)
    possible = own >= quantile(healthy, 0) - NEAR * (top - floor)
    if standby or active.sum() < FEWEST:
        return possible
    absurd = own - floor > ABSURD * (max(top, quantile(others, 0.999, top)) - floor)
    stuck = flat & (own < top) & (flat[active].mean() < LASTING)  # when active, it is seldom still
    return possible & ~absurd & ~stuck


def _disputed(
    own: np.ndarray, others: np.ndarray, blamed: np.ndarray, rest: np.ndarray
) -> tuple[bool, bool]:
    """Whether the `rest` of the record may be what is wrong; and whether it is then suspect too.

    Residuals only say that two parts disagree. The neighbours' plain readings may say which is
    right. Failing that, we believe the larger part, if it includes the start.
    """
    if blamed.mean() < LASTING:
        return False, False
    gaps = np.abs(own - median_of_present(others.T)) if len(others) else np.zeros(len(own))
    inside, outside = quantile(gaps[blamed], 0.5), quantile(gaps[rest], 0.5)
    if inside > 2 * outside:
        return False, False
    if outside > PLAIN * inside or blamed.mean() >= HALF:
        return True, True
    return bool(blamed[:FEWEST].mean() > 0.5 or not len(others)), False
