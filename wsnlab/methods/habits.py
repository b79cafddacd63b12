"""Tell a network's habits from its faults.

A load that is switched on, or a traffic jam, has the very shape of an offset. But faults are few
and go either way, while such events come again and again, at most of the sensors, to one side.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsnlab.faults import runs
from wsnlab.methods.events import BRIEF
from wsnlab.methods.neighbour_ridge import Comparison
from wsnlab.methods.plateaus import is_still
from wsnlab.methods.series import quantile

ALIKE = 3.0  # the ratio of sizes within which two departures may have one cause
OFTEN = 6  # alike departures; so many faults all go the same way once in 32 times
FOR_EACH_OTHER = 4  # more of them, for each one that goes the other way


class Departure(NamedTuple):
    """A segment in which a sensor leaves its estimate.

    Attributes:
        steps: Where it is.
        size: The median residual, with its sign.
        telling: Whether it outlasts a spike, and ends. Dying batteries all go one way too.
    """

    steps: np.ndarray
    size: float
    telling: bool


def habitual(series: np.ndarray, found: np.ndarray, comparison: Comparison) -> np.ndarray:
    """Sensor x time, True in the `found` segments whose like most of the neighbours make too."""
    habit = np.zeros(found.shape, bool)
    rows = zip(series, comparison.residual, comparison.swing, found, strict=True)
    made = [list(_departures(*row)) for row in rows]
    for sensor, near in enumerate(comparison.neighbours):
        around = [(i, each.size) for i in (sensor, *near) for each in made[i] if each.telling]
        if len(around) < OFTEN or not len(near):
            continue
        owners, sizes = np.transpose(around)
        for steps, size, _ in made[sensor]:
            ratios = sizes / size
            alike, opposite = (ratios > 1 / ALIKE) & (ratios < ALIKE), ratios < -1 / ALIKE
            if alike.sum() >= OFTEN + FOR_EACH_OTHER * opposite.sum():
                habit[sensor, steps] = len(set(owners[alike])) > (len(near) + 1) / 2
    return habit


def _departures(
    x: np.ndarray, residual: np.ndarray, swing: float, found: np.ndarray
) -> Iterator[Departure]:
    """One sensor's `found` segments, but for those in which it is stuck."""
    present = np.flatnonzero(~np.isnan(x))
    for start, stop in runs(found[present]):
        steps, lasts = present[start:stop], stop - start > BRIEF
        size = quantile(residual[steps], 0.5) / swing
        if size and not (lasts and is_still(x[steps])):
            yield Departure(steps, size, lasts and stop < len(present))
