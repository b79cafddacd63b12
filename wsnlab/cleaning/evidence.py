"""The log densities from which each kind of fault's log odds are put together.

A stretch runs from reading `start` up to, not including, `stop`. Both are arrays, so that one
call weighs thousands of stretches.
"""

import numpy as np

from wsnlab.cleaning.health import Health, clues, log_t, unrest
from wsnlab.cleaning.track import Track

SHORT = 3  # a shift of up to this many readings is a spike
FAR = 10.0  # widths, and units, from zero: such a residual cannot border on a fault
TYPICAL = 4.0  # units: the size of a typical fault


class Evidence:
    """One sensor's track, measured by its family's health.

    Attributes:
        surprise: Each jump, beyond the drift back towards zero that a healthy residual has.
        scale: The size of a healthy jump at each reading, given the unrest on both sides of it.
    """

    def __init__(self, track: Track, health: Health) -> None:
        self.track, self.health = track, health
        self.count = len(track.rows)
        self.everywhere = np.arange(self.count)
        kept = health.kept(track.elapsed)
        self.previous = np.append(0, track.residual[:-1])
        self.surprise = track.jump + (1 - kept) * self.previous
        self.narrowing = np.sqrt((1 + kept) / 2)  # surprises are this much smaller than jumps

        self.before, self.after = unrest(track)
        self.unrest = (self.before + self.after) / 2
        bustle = np.exp(clues(track, np.ones(self.count)) @ health.powers)
        self.at_rest = track.usual_jump * health.stretch * bustle
        over_gaps = (track.elapsed >= 1.5) * track.width * np.sqrt(1 - kept**2)
        self.floor = np.maximum(over_gaps, track.rounding / 2)
        self.scale = self.jump_scale(self.everywhere, self.unrest)
        far = np.abs(track.residual) > FAR * np.maximum(track.width, health.unit)
        self.far = np.pad(far & track.supported, 1)

    def partial(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """True for a stretch beside a reading that is far out too: it is part of a longer fault."""
        return self.far[start] | self.far[stop + 1]

    def end(self, stop: np.ndarray) -> np.ndarray:
        """The reading after each stretch, or the last one where there is none after it."""
        return np.minimum(stop, self.count - 1)

    def jump_scale(self, at: np.ndarray, unrest: np.ndarray) -> np.ndarray:
        """The size of a healthy jump `at` some readings, given the sensor's `unrest` there."""
        return np.maximum(self.at_rest[at] * unrest ** self.health.powers[0], self.floor[at])

    def healthy(self, at: np.ndarray, scale: np.ndarray) -> np.ndarray:
        """Log density of the readings `at` some places, if nothing is wrong."""
        return log_t(self.surprise[at], scale * self.narrowing[at], self.health.tails) * (at > 0)

    def faulty(self, sizes: np.ndarray) -> np.ndarray:
        """Log density of a fault's size: a few units is typical, far less is hardly a fault."""
        typical = TYPICAL * self.health.unit
        ratio = np.abs(sizes) / typical + 1e-9
        return 2.5 * np.log(ratio) - 10 / 7 * np.log1p(ratio**3.5) - np.log(4 / 3 * typical)

    def resumes(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Log density of the reading after a stretch, if the healthy residual went on beneath."""
        end = self.end(stop)
        kept = self.health.kept(end - start + 1) * (start > 0)
        scale = np.maximum(self.track.width[end] * np.sqrt(1 - kept**2), self.floor[end])
        density = log_t(self.track.residual[end] - kept * self.previous[start], scale)
        return density * (stop < self.count)


def running(terms: np.ndarray) -> np.ndarray:
    """Sums from the first reading, so that any stretch's sum is `sums[stop] - sums[start]`."""
    return np.append(0, np.cumsum(terms))
