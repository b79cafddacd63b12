"""Spikes, offsets, gains and drifts: a jump away, a spell on one side, and a jump back."""

import numpy as np

from wsnlab.cleaning.evidence import SHORT, Evidence, running
from wsnlab.cleaning.health import log_t
from wsnlab.cleaning.shapes import fit_shapes, line
from wsnlab.faults import runs

PRIOR = -8.4  # log chance that a shift starts at a given step
GRADUAL = -2.6  # log share of shifts that start with no jump
MOST = 4.0  # the most that one reading's level may say, since real excursions can be huge
SHARP = 7.0  # a jump of this many scales fixes a boundary


class Shift:
    """Weighs stretches as shifts. `keenness` above 1 makes more of small, lasting ones."""

    def __init__(self, evidence: Evidence, keenness: float = 1.0) -> None:
        self.evidence, track = evidence, evidence.track
        self.sums = running(track.residual)
        level = keenness * np.abs(track.residual)
        away = evidence.faulty(np.hypot(level, track.width)) - 0.4 - log_t(level, track.width)
        # Successive residuals repeat each other, so a spell is worth less than its length.
        worth = (track.supported & ~track.resting) / (evidence.health.memory.sum() - 0.5)
        against = np.minimum(away, -2) - level / track.width
        self.above, self.below = (
            running(worth * np.where(side * track.residual > 0, away, against).clip(-6, MOST))
            for side in (1, -1)
        )

    def odds(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Log odds that each stretch is a shift."""
        evidence, jump = self.evidence, self.evidence.track.jump
        length, end, seen = stop - start, evidence.end(stop), start > 0
        short = length <= 2 * SHORT  # then each edge would count as unrest around the other
        outer = (evidence.before[start] + evidence.after[end]) / 2
        first, last = (
            np.where(short, evidence.jump_scale(at, outer), evidence.scale[at])
            for at in (start, end)
        )
        onset = evidence.surprise[start]
        side = np.sign(np.where(short & seen, onset, self.sums[stop] - self.sums[start]))

        sudden = evidence.faulty(onset) - evidence.healthy(start, first)
        sudden = np.where(seen & (side * onset > 0), sudden, -np.inf)
        gradual = np.where(seen, np.where(short, -np.inf, GRADUAL), 0)

        # An offset ends by undoing its first jump; any shift ends back at a healthy level.
        backwards = side * jump[end] < 0
        undone = log_t(jump[start] + jump[end], np.hypot(first, last), evidence.health.tails)
        slight = 2.5 * np.log(np.minimum(np.abs(jump[end]) / evidence.health.unit, 1) + 1e-9)
        resumed = evidence.resumes(start, stop) + slight - 3 * ~backwards
        ordinary = evidence.healthy(end, last) + np.log(2)
        undone, resumed = (
            np.where(stop < evidence.count, way - ordinary, 0)
            for way in (np.where(backwards, undone, -np.inf), resumed)
        )
        edges = np.logaddexp(sudden + np.logaddexp(undone, resumed), gradual + resumed)
        prior = PRIOR + np.where(length == 1, 1, -np.log(4 * length))
        return prior + edges + self.spell(start + 1, stop, side)

    def spell(self, start: np.ndarray, stop: np.ndarray, side: np.ndarray | int) -> np.ndarray:
        """The evidence that the residual lies far out on that `side` of zero all along."""
        above, below = (sums[stop] - sums[start] for sums in (self.above, self.below))
        return np.where(side > 0, above, below)

    def spells(self) -> list[tuple[int, int, float]]:
        """Stretches that stand out by their level alone, with how much."""
        found = []
        for sums in (self.above, self.below):
            gain = sums - np.minimum.accumulate(sums)
            lowest = np.maximum.accumulate(np.where(gain == 0, np.arange(len(gain)), 0))
            for start, stop in runs(gain > 3):
                peak = start + np.argmax(gain[start:stop])
                found.append((lowest[peak], peak, gain[peak]))
        return found

    def confirmed(self, start: int, stop: int) -> bool:
        """False for a shift that may be real: one that no neighbour saw, a swell or a shower."""
        evidence, track = self.evidence, self.evidence.track
        enclosed = start > 0 and stop < evidence.count
        if enclosed and stop - start <= SHORT:
            return not self._shower(start, stop)
        swell = enclosed and np.abs(track.jump[[start, stop]]).max() < evidence.health.unit
        return bool(track.supported[start:stop].mean() > 0.5 and not swell)

    def _shower(self, start: int, stop: int) -> bool:
        """Whether the neighbours left a floor, such as no rain, at the same moment and as far."""
        track = self.evidence.track
        residual = track.residual[start:stop]
        estimate = track.values[start:stop] - residual
        floors = [track.values[at] for at in (start - 1, stop) if track.resting[at]]
        return any(np.all(np.abs(residual) < 2 * np.abs(estimate - floor)) for floor in floors)

    def settle(self, start: int, stop: int, earliest: int, latest: int) -> tuple[int, int]:
        """Move boundaries that have no sharp jump to where a straight line fits best.

        A drift's first readings look healthy one by one, but they lie on its line.
        """
        evidence, length = self.evidence, stop - start
        first, last = max(earliest, start - 2 * length), min(latest, stop + 8)
        steps = np.arange(first, min(last + 1, evidence.count))
        scale = evidence.scale[steps] * evidence.narrowing[steps]
        side = np.sign(self.sums[stop] - self.sums[start])

        def soft(at: int) -> bool:
            inside = length > SHORT and 0 < at < evidence.count
            return inside and abs(evidence.surprise[at]) < SHARP * evidence.scale[at]

        def best(starts: np.ndarray, stops: np.ndarray) -> int:
            lines = line(steps, starts[:, None], stops[:, None])
            ends, gain = fit_shapes(
                lines, evidence.surprise[steps], scale, evidence.health.memory[1]
            )
            one_sided = (side * ends).min(axis=1) > -0.02 * np.abs(ends).max(axis=1)
            return int(np.argmax(np.where(one_sided, gain, -1)))

        if soft(start):
            tries = int(np.clip(2e6 / len(steps), 5, 80))
            starts = np.r_[start, np.linspace(first, start + length // 3, tries).astype(int)]
            start = int(starts[best(starts, np.array([stop]))])
        if soft(stop):
            stops = np.r_[stop, max(stop - 8, start + SHORT) : last + 1]
            stop = int(stops[best(np.array([start]), stops)])
        return start, stop
