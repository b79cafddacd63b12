"""Noise: readings scattered independently around the level on either side of them."""

import numpy as np

from wsnlab.cleaning.evidence import SHORT, Evidence, running
from wsnlab.cleaning.health import log_t

PRIOR = -8.6  # log chance that noise starts at a given step
REACH = 40  # readings by which a boundary may still move outwards


class Noise:
    """Weighs stretches as noise."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        track, health, everywhere = evidence.track, evidence.health, evidence.everywhere
        self.sums, self.squares = running(track.residual), running(track.residual**2)
        self.jumps = running(track.jump**2)
        # Real turbulence has two accounts to offer: it returns towards zero, or it wanders.
        # Unrest excuses less where residuals have little memory, since noise looks just like it.
        scale = evidence.jump_scale(everywhere, evidence.unrest ** (0.5 + health.memory[1] / 2))
        self.returning = running(evidence.healthy(everywhere, scale))
        self.wandering = running(log_t(track.jump, scale, health.tails) * (everywhere > 0))
        # A draught or a thermostat makes a healthy sensor flutter, but only so much.
        self.flutter = min(2.2 * health.unit, 4 * health.rough)
        calm = evidence.jump_scale(everywhere, np.minimum(evidence.unrest, 1.5))
        self.calm = running(evidence.healthy(everywhere, calm))

    def odds(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Log odds that each stretch is noise."""
        length, after = stop - start, self.evidence.end(stop) + 1
        scattered, deviation = self.scattered(start, stop)
        healthy = np.maximum(*(s[after] - s[start] for s in (self.returning, self.wandering)))
        plausible = self.evidence.faulty(2 * deviation) + np.log(2 * deviation / np.sqrt(length))
        rough = self.roughness(start, stop)
        slight = (
            4 * length * np.log(np.clip(np.minimum(rough, 2 * deviation) / self.flutter, 1e-9, 1))
        )
        odds = PRIOR - np.log(4 * length) + plausible + slight + scattered - healthy
        return np.where(length > SHORT, odds, -np.inf)

    def roughness(self, start: np.ndarray | int, stop: np.ndarray | int) -> np.ndarray:
        """The root mean square of the jumps within each stretch."""
        return np.sqrt((self.jumps[stop] - self.jumps[start + 1]) / np.maximum(stop - start - 1, 1))

    def confirmed(self, start: int, stop: int) -> bool:
        """False if the noise, taken as a whole, is only flutter, or showers between dry spells."""
        dry = self.evidence.track.resting[start:stop].mean() > 0.6
        return bool(self.roughness(start, stop) > 0.85 * self.flutter and not dry)

    def scattered(self, start: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each stretch's log density as noise, the reading after it included, and its deviation."""
        evidence, length = self.evidence, stop - start
        total, squares = (sums[stop] - sums[start] for sums in (self.sums, self.squares))
        sides = evidence.previous[start] + evidence.track.residual[evidence.end(stop)]
        centre = evidence.health.memory[1] * sides / 2
        variance = np.maximum((squares - 2 * centre * total) / length + centre**2, 0)
        variance += evidence.floor[start] ** 2
        density = -length / 2 * np.log(2 * np.pi * np.e * variance)
        return density + evidence.resumes(start, stop), np.sqrt(variance)

    def settle(self, start: int, stop: int, earliest: int, latest: int) -> tuple[int, int]:
        """Widen known noise to where the sensor is calm again.

        `odds` lets nearby unrest excuse a jump, which is cautious but blurs the boundaries.
        """

        def best(starts: np.ndarray, stops: np.ndarray) -> int:
            calm = self.calm[self.evidence.end(stops) + 1] - self.calm[starts]
            return int(np.argmax(self.scattered(starts, stops)[0] - calm))

        starts = np.arange(min(start, max(earliest, start - REACH)), start + 1)
        start = int(starts[best(starts, np.full_like(starts, stop))])
        stops = np.arange(stop, max(stop, min(latest, stop + REACH)) + 1)
        return start, int(stops[best(np.full_like(stops, start), stops)])
