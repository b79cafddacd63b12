"""Patterns in one series that tell a fault from a habit, as features for a detector.

A network could learn each of them, but only from far more examples.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import lfilter

from wsnlab.methods.series import interpolate, quantile, run_lengths, squeeze, typical_size

BANDS, MOST_BANDS = 6, 48  # to each unit of a squeezed value, and in all, for counting its like
USUAL = 300  # recurrences; by then a thing is simply usual, however long the record
PLATEAU = 4  # equal readings in a row
SLOW, NEARBY = 8, 25  # steps: a change that outlasts noise, and a reading's surroundings
EDGE, ECHO = 1.3, 0.975  # the squeezed size at which a jump is an edge; its share kept each step
BOUT, SLACK, MANY = 32, 2, 30  # steps in one event; bands that still count as alike; a sure habit


def tally(squeezed: np.ndarray) -> np.ndarray:
    """For each band of sizes, how many of the values reach it."""
    return np.bincount(_band(squeezed), minlength=MOST_BANDS)[::-1].cumsum()[::-1]


def rarity(squeezed: np.ndarray, tallied: np.ndarray) -> np.ndarray:
    """How seldom values as large as each occur among those `tallied`, as a logarithm."""
    return (np.log((tallied[0] + 1) / (tallied + 1), dtype=np.float32) / 3)[_band(squeezed)]


def tally_bouts(squeezed: np.ndarray) -> np.ndarray:
    """In how many bouts of steps the values reach each band: a row for up, and one for down."""
    starts = np.arange(0, len(squeezed), BOUT)
    return np.array([tally(np.maximum.reduceat(s * squeezed, starts).clip(0)) for s in (1, -1)])


def precedents(squeezed: np.ndarray, bouts: np.ndarray) -> list[np.ndarray]:
    """How many `bouts` went about as far as each value; and how many more than went the other way.

    Rain, a jam or a load comes again and again, to one side. Faults are few, and go either way.
    """
    counts = np.log(1 + bouts.clip(max=MANY), dtype=np.float32) / 2
    place = (squeezed < 0) * MOST_BANDS + (_band(squeezed) - SLACK).clip(0)
    return [counts.take(place), 2 * (counts - counts[::-1]).take(place)]


def gain(y: np.ndarray, x: np.ndarray, usual: float) -> float:
    """The slope of `y` on `x`, from 0 to 1. Values far past the `usual` size get no more say."""
    with np.errstate(over="ignore"):  # beside a perfect fit, any value is infinitely large
        a, b = np.tanh(y / (3 * usual)), np.tanh(x / (3 * usual))
    return min(max(float(a @ b / (b @ b + 1e-3)), 0), 1)


def lone_part(residual: np.ndarray) -> np.ndarray:
    """What the residuals on either side do not explain of each: the best test for a spike."""
    residual = interpolate(residual)
    sides = np.convolve(residual, np.array([1, 0, 1], residual.dtype))[1:-1]
    return residual - min(gain(residual, sides, typical_size(sides, default=1)), 0.5) * sides


def edges(innovation: np.ndarray) -> list[np.ndarray]:
    """Whether a reading lies between a jump and a jump back, from squeezed innovations."""
    following = np.append(innovation[1:], innovation.dtype.type(0))
    out, back = (part - part.clip(-EDGE, EDGE) for part in (innovation, -following))
    since, until = lfilter([1], [1, -ECHO], [out, back[::-1]])
    since, until = squeeze(2 * np.array([since, until[::-1]], np.float32))
    return [since, until, _agreed(since, until), _agreed(innovation, -following)]


def liveliness(x: np.ndarray, neighbours: np.ndarray, swing: float) -> list[np.ndarray]:
    """Whether the sensor moves as far as its neighbours do about now, the same way, and as soon."""
    own, theirs = interpolate(x), interpolate(np.where(np.isnan(x), x, neighbours))
    a, b = (
        np.tanh((np.roll(part, -SLOW // 2) - np.roll(part, SLOW // 2)) / swing)
        for part in (own, theirs)
    )
    lead = np.roll(b, -SLOW // 4) - np.roll(b, SLOW // 4)  # a late sensor is more like the past
    aa, bb, ab, early = uniform_filter1d(np.array([a * a, b * b, a * b, a * lead]), 2 * NEARBY)
    aa, bb = aa.clip(0) + 1e-3, bb.clip(0) + 1e-3
    return [np.log(aa / bb) / 2, *(2 * np.array([ab, early]) / np.sqrt(aa * bb))]


def recurrence(x: np.ndarray, change: float, resolution: float) -> np.ndarray:
    """How often the like of each run of readings occurs, and how the run begins and ends.

    A kettle's peak recurs, and a fault's seldom does. A healthy sensor leaves a run by one step
    of its `resolution`, while a stuck one leaps to catch up.
    """
    present, (values, lengths) = ~np.isnan(x), run_lengths(x)
    if not len(values):
        return np.zeros((9, len(x)))
    level = np.round(4 * squeeze(values)).astype(int)
    level -= level.min()
    visits = np.bincount(level[np.diff(level, prepend=-1) != 0])[level]
    jumps = np.abs(np.diff(values, prepend=values[0], append=values[-1]))
    sizes = squeeze(jumps[:-1] / change), squeeze(lengths.astype(np.float32)) * 0.75
    as_large = [tally(size)[np.maximum(_band(size) - 1, 0)] for size in sizes]
    at_limit = (values == values.min()) | (values == values.max())
    counts = np.zeros((9, len(values)), np.float32)
    counts[:5] = visits, *as_large, 5 * at_limit, lengths / quantile(lengths * 1.0, 0.9)

    plateau = np.flatnonzero(lengths >= PLATEAU)
    _, which, times = np.unique(values[plateau], return_inverse=True, return_counts=True)
    elsewhere = np.bincount(which, lengths[plateau])[which] / lengths[plateau] - 1
    steps = np.array([jumps[plateau], jumps[plateau + 1]]) / resolution
    counts[5:, plateau] = times[which], elsewhere, *steps**2
    by_reading = np.repeat(np.log(1 + counts.clip(max=USUAL)) / 2, lengths, axis=1)
    if present.all():
        return by_reading
    table = np.zeros((9, len(x)), np.float32)
    table[:, present] = by_reading
    return table


def _band(squeezed: np.ndarray) -> np.ndarray:
    return (BANDS * np.abs(squeezed)).clip(max=MOST_BANDS - 1).astype(int)


def _agreed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The smaller of two sizes where their signs agree, and else 0."""
    return np.minimum(np.abs(a), np.abs(b)) * (a * b > 0)
