"""Signs that what looks like a fault may be a true reading."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from wsnlab.faults import runs
from wsnlab.methods.kinship import EDGE, Kinship
from wsnlab.methods.series import quantile, typical_size
from wsnlab.methods.shares import LARGE, RARE

BRIEF = 3  # readings, the most in a spike
PASSING = 0.05  # of a record: an event is over sooner
FADED = 0.2  # of a pulse's peak
SMOOTH = 3.0  # peaks that a smooth pulse travels: one out, one back, and one for noise
TAIL = 1.6  # the second half of the way back over the first: 1 for a ramp, 2.7 for an exponential
HABIT, BOUT = 4, 50  # other pulses that make a habit, and the fewest steps that tell two apart
LEAP = 6.0  # times a large change
SNAP = 2.0  # times the fastest change on the way out
OVERSHOOT = 0.1  # of the healthy range: more than a sawtooth's peaks differ by
WILD = 3  # leaps in one segment, which make it noise
REACH = 0.5  # of the usual range; hardly an event in the training records passes a record by more
LIVELIER = 2.0  # times a sensor's usual changes, or that many times less: no longer its own pace
NEAR = 0.02  # of the healthy range: as good as on its floor
RESTING = 0.35  # the share of a record on the floor, from which a sensor is one that rests
STANDBY = 9.0  # times less than in use
ABSURD = 30.0  # times the highest healthy reading anywhere near: no event is so large
HIGHEST = 0.999  # of the neighbours' readings, the rest of which may be faults too
SELDOM, ENOUGH = 0.1, 24  # a share of the readings in use, and the fewest that show their habits


def leaps(x: np.ndarray) -> np.ndarray:
    """True where one reading leaps far from both of the readings beside it, as no event does."""
    change = np.diff(x, prepend=x[0], append=x[-1])
    there, back = change[:-1], -change[1:]
    far = np.minimum(np.abs(there), np.abs(back)) > LEAP * typical_size(change, LARGE)
    return far & (there * back > 0)


def serviced(own: np.ndarray, found: np.ndarray) -> np.ndarray:
    """True in the `found` segments that creep out of the healthy range and then snap back.

    So does a fouled probe that is cleaned. An event comes at least as fast as it goes.
    """
    snapped, healthy = np.zeros(len(own), bool), np.where(found, np.nan, own)
    low, high, jumps = quantile(healthy, 0), quantile(healthy, 1), np.abs(np.diff(own))
    fastest = quantile(np.abs(np.diff(healthy)), 1, np.inf)
    for start, stop in runs(found):
        if start > 1 and start + 2 * EDGE < stop < len(own):
            last = stop - 2 + jumps[stop - 2 : stop + 1].argmax()
            if max(low - own[last], own[last] - high) > OVERSHOOT * (high - low):
                before = jumps[start - 2 : last].max()
                snapped[start : last + 1] = jumps[last] > max(SNAP * before, fastest)
    return snapped


def may_be_local(
    own: np.ndarray, residual: np.ndarray, found: np.ndarray, large: np.ndarray, kin: Kinship
) -> np.ndarray:
    """True in the `found` segments that an event at this one sensor could have made.

    `large` is True past the residual's usual sizes.
    """
    local, healthy = np.zeros(len(own), bool), np.where(found, np.nan, own)
    low, high, pace = quantile(healthy, 0), quantile(healthy, 1), typical_size(np.diff(healthy))
    seldom, leaping = found.mean() < PASSING, leaps(own)
    reach = REACH * (quantile(healthy, RARE) - quantile(healthy, 1 - RARE))
    for start, stop in runs(found):
        span, brief = slice(start, stop), stop - start <= BRIEF
        if kin.apart and low - reach < quantile(own[span], 0.5) < high + reach:
            local[span] = not leaping[span].any() if brief else keeps_its_pace(own[span], pace)
        if brief and stop < len(own):  # a spike is over at once, and the tip of a pulse is not
            local[span] |= 0.5 < residual[stop] / (residual[stop - 1] or np.inf) < 1
        if not brief and leaping[span].sum() < WILD and fades(residual, span):
            passing = stop - start < PASSING * len(own)
            local[span] |= passing and (seldom or recurs(residual, span, large))
            local[span] |= kin.surge * residual[span].sum() > 0 or settles(residual, span)
    return local


def fades(residual: np.ndarray, pulse: slice) -> bool:
    """Whether a departure to one side dies away, as heat or salt does. A fault ends abruptly."""
    around, length = residual[pulse.start : pulse.stop + 2 * EDGE], pulse.stop - pulse.start
    level = uniform_filter1d(around, EDGE)
    peak = level[np.abs(level[:length]).argmax()]
    if not peak or len(around) < length + 2 * EDGE or np.min(around[:length] / peak) < -FADED:
        return False
    ending = level[-4 * EDGE :] / peak
    return bool(np.max(ending[:-EDGE] - ending[EDGE:]) < 0.5)


def settles(residual: np.ndarray, pulse: slice) -> bool:
    """Whether a smooth departure slows on its way out and on its way back, as a boiler's does."""
    length = pulse.stop - pulse.start
    level = uniform_filter1d(residual[max(pulse.start - EDGE, 0) : pulse.stop + length], BRIEF)
    top = np.abs(level[: length + EDGE]).argmax()
    if np.abs(np.diff(level)).sum() >= SMOOTH * abs(level[top]):
        return False
    share = level / level[top]
    out = np.diff([np.argmax(share > mark) for mark in (0.1, 0.5, 0.9)])  # steps for each half
    back = np.diff([np.argmax(share[top:] < mark) for mark in (0.9, 0.5, 0.1)])
    return bool(out.sum() >= EDGE and out[1] >= out[0] and back[1] > TAIL * back[0] > 0)


def recurs(residual: np.ndarray, pulse: slice, large: np.ndarray) -> bool:
    """Whether the sensor makes other such departures, as road salt does in a river."""
    peak = residual[pulse][np.abs(residual[pulse]).argmax()]
    alike = large & (residual * peak > FADED * peak**2)
    alike[pulse] = False
    # One bout of noise crosses the line many times, so count periods and not crossings.
    return len(np.unique(np.flatnonzero(alike) // max(pulse.stop - pulse.start, BOUT))) >= HABIT


def keeps_its_pace(readings: np.ndarray, usual_change: float) -> bool:
    """Whether the readings move about as much as usual: they are neither noisy nor frozen."""
    change = typical_size(np.diff(readings))
    return usual_change / LIVELIER <= change <= usual_change * LIVELIER


def may_be_in_use(
    own: np.ndarray, others: np.ndarray, found: np.ndarray, flat: np.ndarray, alone: bool
) -> np.ndarray:
    """True where a sensor that mostly rests may be reading a lamp, a kettle or a local shower.

    `found` marks the readings in doubt, and `flat` the long runs of one value.
    """
    healthy = own[~found]
    floor, top = quantile(healthy, NEAR), quantile(healthy, 1)
    active = ~found & (own > floor + NEAR * (top - floor))
    # On standby there is only jitter, around next to nothing.
    jitter = typical_size(healthy - quantile(healthy, 0.5)) <= 2 * typical_size(np.diff(healthy))
    standby = alone and jitter and abs(top) < np.max(own) / STANDBY
    if not standby and active.sum() > (1 - RESTING) * len(healthy):
        return np.zeros(len(own), bool)
    possible = own >= quantile(healthy, 0) - NEAR * (top - floor)
    for start, stop in runs(found):  # noise that often dips below the floor is no use either
        possible[start:stop] &= np.mean(~possible[start:stop]) < SELDOM
    if standby or active.sum() < ENOUGH:
        return possible
    absurd = own - floor > ABSURD * (max(top, quantile(others, HIGHEST, top)) - floor)
    stuck = flat & (own < top) & (flat[active].mean() < SELDOM)  # when active, it is seldom still
    return possible & ~absurd & ~stuck
