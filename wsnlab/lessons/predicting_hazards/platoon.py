"""The paper's rear-end chain: a platoon of six on a wet road, and a seventh car following."""

from typing import NamedTuple

import numpy as np

SPEED, HEADWAY, REACTION = 25.0, 1.0, 1.2  # m/s, s, s
LENGTH = 4.5  # m
BRAKING = np.array([5.0] * 6 + [4.0])  # m/s²; the follower's tyres are worn
EASING = 1.0  # m/s², after a warning
EMERGENCY = 40.0  # s: when the first car brakes
TICK = 0.05  # s


class Chain(NamedTuple):
    """Each car's position in m (time x car), and when it hit the car ahead (inf for never)."""

    times: np.ndarray
    positions: np.ndarray
    crashes: np.ndarray


def platoon(warning: float = np.inf, slow_by: float = 0.0) -> Chain:
    """The follower is warned at the time `warning`, and then slows by `slow_by` km/h.

    Each driver brakes `REACTION` after the one ahead. A car that reaches the one ahead is held
    behind it.
    """
    if not (warning >= 0 and slow_by >= 0):
        raise ValueError("the time of the warning and the drop in speed cannot be negative")
    times, cars = np.arange(0, EMERGENCY + 16, TICK), np.arange(len(BRAKING))
    braking_for = np.maximum(times[:, None] - EMERGENCY - REACTION * cars, 0)
    speeds = SPEED - BRAKING * braking_for
    eased = np.clip(EASING * (times - warning - REACTION), 0, slow_by / 3.6)
    speeds[:, -1] -= eased[np.minimum(np.arange(len(times)), np.argmax(braking_for[:, -1] > 0))]
    positions = TICK * np.maximum(speeds, 0).cumsum(axis=0) - cars * (SPEED * HEADWAY + LENGTH)

    crashes = np.full(len(cars), np.inf)
    for car in cars[1:]:
        bumper = positions[:, car - 1] - LENGTH
        crashes[car] = times[positions[:, car] >= bumper].min(initial=np.inf)
        positions[:, car] = np.minimum(positions[:, car], bumper)
    return Chain(times, positions, crashes)
