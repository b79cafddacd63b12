"""First do no harm: the detector's word alone makes a reading suspect, and only evidence faulty."""

import numpy as np

from wsnlab.cleaning.result import FAULTY, GOOD, NOT_JUDGED, SUSPECT
from wsnlab.faults import runs
from wsnlab.methods import events, plateaus
from wsnlab.methods.kinship import kinship
from wsnlab.methods.median import median_of_present
from wsnlab.methods.neighbour_ridge import Comparison
from wsnlab.methods.series import quantile, typical_size
from wsnlab.methods.shares import LARGE
from wsnlab.methods.shift import doubted_by_step, has_trend

JUDGEABLE = 24  # readings; fewer show no habits to break
# The detector's probabilities. On the training records, a segment below SURE was a false alarm
# about as often as not, unless two neighbours witnessed it.
PLAUSIBLE, LIKELY, IF_BRIEF, IF_FLAT, IF_SEEN, SURE = 0.1, 0.5, 0.6, 0.7, 0.8, 0.85
ERRATIC = 1 / 3  # the share of sharp changes at which noise needs no edges to stand out
PLAIN = 3.0  # times what is large for a healthy sensor: no longer a matter of doubt
WEAK = 0.75  # the residual's size over the sensor's own: such neighbours count as one witness
LASTING, HALF = 0.1, 0.4  # shares of a record


def corroborate(
    sensor: int, values: np.ndarray, series: np.ndarray, chances: np.ndarray, comparison: Comparison
) -> np.ndarray:
    """One sensor's flags at its present readings.

    The arrays hold every sensor's readings, the same standardised, and the detector's verdicts.
    """
    present = ~np.isnan(series[sensor])
    x, witnesses = series[sensor, present], comparison.witnesses[sensor, present]
    if len(x) < JUDGEABLE or x.min() == x.max():
        return np.full(len(x), NOT_JUDGED, np.int8)
    near = comparison.neighbours[sensor]
    p, flat = plateaus.by_runs(x, chances[sensor, present], PLAUSIBLE)
    if len(near) > 2:  # flat while most neighbours are faulty: the logger has frozen
        shared = median_of_present(chances[near[:, None], np.flatnonzero(present)[flat]].T)
        p[flat] = np.maximum(p[flat], shared > LIKELY)
    residual, found = comparison.residual[sensor, present], p > LIKELY
    large, scatter = typical_size(residual[~found], LARGE), comparison.scatter[sensor, present]
    disagrees = np.abs(residual) > PLAIN * np.maximum(large, scatter)
    flags = np.where(witnesses > 0, GOOD, NOT_JUDGED).astype(np.int8)
    flags[(p > PLAUSIBLE) | events.leaps(x) | (disagrees & (witnesses > 0))] = SUSPECT
    # The detector looks for a faulty minority. These are records that it cannot divide so.
    rest, plain = np.flatnonzero(~found & (witnesses > 0)), x - comparison.median[sensor, present]
    flags[rest[doubted_by_step(residual[rest])]] = SUSPECT
    if has_trend(plain[rest], PLAIN * scatter.mean()):
        flags[:] = SUSPECT
    if not found.any() or (len(near) < 2 and plateaus.is_a_setting(x)):
        return flags

    flat &= ~plateaus.in_a_lull(x, flat)
    own, others = values[sensor, present], values[near][:, present]
    weak = large > WEAK * typical_size(x[~found] - quantile(x[~found], 0.5), LARGE)
    faulty = _evidence(own, residual, witnesses > 0 if weak else witnesses, p, flat, disagrees)
    if np.any(faulty & flat):
        faulty &= ~plateaus.ahead_of_a_freeze(x, series[near][:, present], flat)
    if np.any(found & ~flat):
        healthy = np.where(chances[sensor] > LIKELY, np.nan, values[sensor])
        kin = kinship(healthy, values[near])
        faulty &= flat | ~events.may_be_local(own, residual, found, disagrees, kin)
        faulty |= events.serviced(own, found) & (p > SURE) & (not kin.refilled)
    if np.mean(found & flat) < HALF:  # or else it is not resting, but dead
        faulty &= ~plateaus.at_its_bound(own, found)
        faulty &= ~events.may_be_in_use(own, others, found, flat, weak or not len(others))
    disputed, all_of_it = _disputed(own, others, np.where(flat, 0, p), ~found)
    flags[:] = SUSPECT if all_of_it else flags
    flags[faulty & (flat | (not disputed))] = FAULTY
    return flags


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
    dead = flat & disagrees & ~at_limit  # at a 0 that is not the sensor's floor
    jumps = np.abs(np.diff(residual, prepend=-np.inf, append=np.inf))  # the ends count as sharp
    sharp = jumps > PLAIN * typical_size(jumps[1:-1][~found[1:]], LARGE)
    for start, stop in runs(found):
        span = slice(start, stop)
        seen_by, brief = quantile(witnesses[span] * 1.0, 0.5), stop - start <= events.BRIEF
        frozen = flat[span].sum() > HALF * len(p)
        needed = IF_BRIEF if brief else IF_FLAT if flat[span].mean() > plateaus.STILL else IF_SEEN
        if not frozen and p[span].mean() < (needed if seen_by >= 2 else SURE):
            continue
        edges = sharp[max(start - 1, 0) : start + 2].any() and sharp[stop - 1 : stop + 2].any()
        edges |= not brief and sharp[span].mean() > ERRATIC
        far = quantile(beyond[span], 0.5) > high - low
        if brief and not edges and np.abs(residual[span]).max() < LASTING:
            continue  # small beside both the sensor's jitter and its spread, which is 1
        backed[span] = flat[span] | (seen_by >= 2 or (edges and (seen_by >= 1 or brief or far)))
        backed[span] &= ~at_rest[span] | (~at_limit[span] & (seen_by >= 1 and dead[span].any()))
    return backed


def _disputed(
    own: np.ndarray, others: np.ndarray, p: np.ndarray, rest: np.ndarray
) -> tuple[bool, bool]:
    """Whether the `rest` of the record may be what is wrong; and whether it is then suspect too.

    Residuals only say that two parts disagree. The neighbours' plain readings may say which is
    right. Failing that, we believe the larger part, if it includes the start.
    """
    if (blamed := p > LIKELY).mean() < LASTING:
        return False, False
    gaps = np.abs(own - median_of_present(others.T)) if len(others) else np.zeros(len(own))
    inside, outside = quantile(gaps[blamed], 0.5), quantile(gaps[rest], 0.5)
    if inside > 2 * outside:
        return False, False
    if outside > PLAIN * inside or blamed.mean() >= HALF:
        return True, True
    at_start = blamed[:JUDGEABLE].mean() > 0.5
    return bool(at_start or not len(others)), bool(np.mean(p > PLAUSIBLE) >= HALF)
