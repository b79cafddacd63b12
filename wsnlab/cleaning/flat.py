"""Runs of one value: which are too long for a healthy sensor, whatever its neighbours say?

Healthy sensors repeat themselves too: in calm spells, with coarse rounding, in the dark, in fog.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.faults import runs

SHORTEST = 4  # equal readings that make a run
AROUND = 20  # steps on each side of a run that show how often the sensor changes just then
PRIOR = -6.0  # log chance that a sensor sticks at a given step
PLAIN = 5.0  # log odds from which a run needs no second opinion


class Runs(NamedTuple):
    """One sensor's runs of equal readings.

    `rate` is the number of changes a step to expect during each. A run is `resting` if it is at a
    floor or ceiling that the sensor comes back to. `usual` is the share of all steps with a change.
    """

    start: np.ndarray
    stop: np.ndarray
    rate: np.ndarray
    resting: np.ndarray
    usual: float


def plainly_stuck(readings: np.ndarray) -> np.ndarray:
    """Time x sensor, True in network-wide freezes and in runs that need no second opinion."""
    held = pd.DataFrame(readings).ffill().to_numpy()
    moved = (held[1:] != held[:-1]) & ~np.isnan(held[:-1])
    stuck = frozen(readings, held, moved.sum(axis=1))
    for column, marks in zip(readings.T, stuck.T, strict=True):
        rows = np.flatnonzero(~np.isnan(column) & ~marks)
        if len(rows) < SHORTEST:
            continue
        found = flat_runs(column[rows])
        length = found.stop - found.start
        plain = stillness(length, found.rate, fit_regularity([found])) > PLAIN
        for i in np.flatnonzero(length > max(len(rows) / 10, 100)):
            # A sensor that is mostly stuck has no rate of its own to go by, but the others do.
            span = slice(rows[found.start[i]], rows[found.stop[i] - 1])
            plain[i] |= np.median(moved[span].sum(axis=0)) > 100
        plain &= ~found.resting & (length < len(rows))
        for start, stop in zip(found.start[plain], found.stop[plain], strict=True):
            marks[rows[start:stop]] = True
    return stuck


def frozen(readings: np.ndarray, held: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """True where every sensor stands still at once, as when a logger repeats its last record.

    `held` has each gap filled with the reading before it. `movers` counts each step's changes.
    """
    start, stop = _long_runs(movers == 0)
    rate = (_around(movers, start, stop) + 1) / (2 * AROUND)
    odd = (stillness(stop - start, rate, 5) > 0) & (stop - start < len(readings))
    low, high = np.fmin.reduce(readings), np.fmax.reduce(readings)
    marks = np.zeros(readings.shape, bool)
    for first, last in zip(start[odd], stop[odd], strict=True):
        reporting = np.sum(~np.isnan(readings[first:last]), axis=0) >= 3 * SHORTEST
        reporting &= low < high
        midway = reporting & (low < held[last - 1]) & (held[last - 1] < high)
        if midway.sum() > max(1, reporting.sum() / 2):  # at their limits, they may be in the dark
            marks[first:last, reporting] = True
            for row in range(last, min(last + AROUND, len(held))):  # sensors wake one by one
                marks[row] |= marks[row - 1] & (held[row] == held[row - 1])
    return marks & ~np.isnan(readings)


def at_rest(values: np.ndarray) -> np.ndarray:
    """True at a floor or ceiling that holds many of the readings, such as darkness or no rain."""
    present = values[~np.isnan(values)]
    ends = np.quantile(present, [0.03, 0.97], method="nearest")
    return np.isin(values, [end for end in ends if np.mean(present == end) > 0.1])


def flat_runs(values: np.ndarray) -> Runs:
    """The runs among one sensor's readings. Its gaps have been closed up, so they hide nothing."""
    moved = values[1:] != values[:-1]
    start, stop = _long_runs(~moved)
    # Very long runs count for little in the rate, or a sensor that often sticks would seem calm.
    lengths = np.diff(np.flatnonzero(np.r_[True, moved, True]))
    longest = 3 * np.quantile(lengths, 0.9, method="lower")
    counted = np.maximum(np.repeat(np.minimum(longest / lengths, 1), lengths)[1:], moved)
    usual = (moved.sum() + 1) / (counted.sum() + 2)
    share = (_around(moved, start, stop) + 6 * usual) / (_around(counted, start, stop) + 6)

    level = values[start]
    low, high = np.quantile(values, [0.03, 0.97], method="nearest")
    _, which, visits = np.unique(level, return_inverse=True, return_counts=True)
    resting = ((level <= low) | (level >= high)) & (visits[which] >= 2)
    return Runs(start, stop, -np.log1p(-share), resting, usual)


def stillness(length: np.ndarray, rate: np.ndarray, regularity: float) -> np.ndarray:
    """Log odds that a run of this length is stuck, for a sensor that changes at about this rate.

    A steady rate would make long runs exponentially rare. The rate is only known roughly, which
    gives them a power-law tail instead: the lower the `regularity`, the heavier.
    """
    stuck = PRIOR - np.log(4 * length) - 40 / length  # few stuck runs are very short
    lasts = -(regularity + 1) * np.log1p((length - 1) * rate / regularity)
    return stuck - lasts - np.log(-np.expm1(-rate))


def fit_regularity(found: list[Runs]) -> float:
    """The regularity that explains these runs best, allowing that a few of them are stuck."""
    length = np.concatenate([(run.stop - run.start)[~run.resting] for run in found])
    rate = np.concatenate([run.rate[~run.resting] for run in found])
    stuck = np.exp(PRIOR)

    def posterior(regularity: float) -> float:
        counted, reached, passed = (
            (1 + steps * rate / regularity) ** -regularity
            for steps in (SHORTEST - 1, length - 1, length)
        )
        chances = (reached - passed + stuck / (4 * length)) / (counted + stuck)
        return np.log(chances).sum() + 3 * np.log(regularity)  # a few runs prove no heavy tail

    # The longest healthy runs are commoner than this fit suggests, above all where rounding is so
    # coarse that a sensor flickers between two values and then holds one for hours.
    fitted = max((12, 8, 6, 4, 3, 2, 1.5, 1), key=posterior)
    return float(np.clip(8 * np.median([run.usual for run in found]), 0.6, 0.6 * fitted))


def _long_runs(same: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From whether each reading equals the next, to the starts and stops of the runs."""
    start, last = runs(same).T
    long = last + 1 - start >= SHORTEST
    return start[long], last[long] + 1


def _around(changes: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """The sum of the step-to-step `changes` just before and just after each run."""
    places = np.clip([start - 1 - AROUND, start - 1, stop, stop + AROUND], 0, len(changes))
    early, before, after, late = np.append(0, np.cumsum(changes))[places]
    return before - early + late - after
