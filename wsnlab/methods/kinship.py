"""What a sensor's neighbours say about the kind of quantity that it measures."""

from typing import NamedTuple

import numpy as np

from wsnlab.methods.series import quantile, typical_size
from wsnlab.methods.shares import WIDE

EDGE = 4  # steps: a change that is over within so few is abrupt
UNLIKE = 1.3  # the ratio between two sensors' spreads that exposure and calibration do not explain
APART = 1.5  # spreads between two sensors' readings, likewise
SUDDEN = 3.0  # times as fast as a tank ever drains, or soil dries


class Kinship(NamedTuple):
    """A sensor beside its neighbours.

    Attributes:
        apart: Whether it measures another thing than most of them, however alike they move.
        refilled: Whether most of them are like tanks.
        surge: 1 if most of them rise suddenly and ebb slowly, -1 for the reverse, and else 0.
    """

    apart: bool
    refilled: bool
    surge: int


def kinship(own: np.ndarray, others: np.ndarray) -> Kinship:
    """Gaps must stay in the readings, as NaN, or the jump across one would pass for a surge.

    Thermometers share one air. Districts' pipes share only a daily rhythm: each has a level and a
    spread of its own. Tanks may share those too, but each is refilled in its own time.
    """
    if not len(others):
        return Kinship(False, False, 0)
    refilled = np.array([_refilled(other) for other in others])
    apart = refilled | _unlike(own, others)
    surge = np.mean([_surge(other, EDGE)[0] for other in others])
    side = int(np.sign(surge)) if abs(surge) >= 0.5 else 0
    return Kinship(apart.mean() >= 0.5, refilled.mean() >= 0.5, side)


def _unlike(own: np.ndarray, others: np.ndarray) -> list[bool]:
    """Whether each of the `others` differs from the sensor in both level and spread."""
    spread = _spread(own)
    return [
        quantile(np.abs(own - other), 0.5) > APART * spread
        and not spread / UNLIKE <= _spread(other) <= spread * UNLIKE
        for other in others
    ]


def _spread(readings: np.ndarray) -> float:
    return typical_size(readings - quantile(readings, 0.5), WIDE)


def _surge(readings: np.ndarray, steps: int) -> tuple[int, float]:
    """The side, if any, to which they move far faster over `steps`; and their largest move."""
    change = np.nan_to_num(readings[steps:] - readings[:-steps])
    up, down = change.max(), -change.min()
    return int(up > SUDDEN * down) - int(down > SUDDEN * up), max(up, down)


def _refilled(readings: np.ndarray) -> bool:
    """Whether the readings jump over half their range in a step, and come back only slowly."""
    side, jump = _surge(readings, 1)
    return side != 0 and jump > (np.nanmax(readings) - np.nanmin(readings)) / 2
