"""Judge a family of related sensors in rounds, each trusting only what the last one passed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsnlab import progress
from wsnlab.cleaning.estimate import level_estimate
from wsnlab.cleaning.evidence import Evidence
from wsnlab.cleaning.health import learn_health
from wsnlab.cleaning.repair import repair
from wsnlab.cleaning.scale import fit_scale, resolution, spread
from wsnlab.cleaning.search import Stretch, search
from wsnlab.cleaning.shapes import sharpen
from wsnlab.cleaning.track import Track, follow

ROUNDS = 3


class Verdict(NamedTuple):
    """What was learned about one sensor, in the readings' unit, with an entry for every row.

    Attributes:
        stretches: Its faulty and suspect stretches, by row of the network.
        estimate: What it should read by its neighbours; NaN where none can be trusted.
        width: The size of a healthy residual.
        kept: The residual's autocorrelation.
        repairs: Three rows: replacements for faulty and missing readings, and their intervals.
    """

    stretches: list[Stretch]
    estimate: np.ndarray
    width: np.ndarray
    kept: float
    repairs: np.ndarray


class Family:
    """Related sensors on one working scale, and which of their readings are thought faulty."""

    def __init__(self, readings: np.ndarray, clock: np.ndarray, neighbours: list[np.ndarray]) -> None:
        self.clock, self.neighbours = clock, neighbours
        self.scale = fit_scale(readings)
        self.values = np.asfortranarray(self.scale.forward(readings))
        self.steps = [resolution(column) / self.scale.width for column in readings.T]
        self.faulty = np.zeros_like(self.values, bool)

    def judge(self, rng: np.random.Generator) -> Iterator[Verdict]:
        """Find the faults, then estimate what each sensor should have read."""
        sensors = range(len(self.neighbours))
        for number in range(1, ROUNDS + 1):
            tracks = [self.track(i) for i in progress.track(sensors, f"round {number}: estimating")]
            health = learn_health(tracks, rng)
            found = []
            for track in progress.track(tracks, f"round {number}: searching"):
                evidence = Evidence(track, health)
                faults, suspects = search(evidence)
                if number == ROUNDS:
                    faults = sharpen(faults, evidence) + suspects
                found.append([fault.among(track.rows) for fault in faults])
            self.last = tracks, health
            del tracks
            self.faulty[:] = False
            for sensor, stretches in enumerate(found):
                for start, stop, _, odds in stretches:
                    self.faulty[start:stop, sensor] |= odds > 0
        for sensor in progress.track(sensors, "correcting"):
            yield self.verdict(sensor, found[sensor], health.memory, rng)

    def witnesses(self, sensor: int) -> np.ndarray:
        """The neighbours' readings, time x neighbour, NaN where they cannot be trusted."""
        near = self.neighbours[sensor]
        return np.where(self.faulty[:, near], np.nan, self.values[:, near])

    def track(self, sensor: int) -> Track:
        """The sensor's readings set against its trusted neighbours."""
        rows = np.flatnonzero(~np.isnan(self.values[:, sensor]))
        values, healthy = self.values[rows, sensor], ~self.faulty[rows, sensor]
        rounding = self.steps[sensor] / self.scale.slope(values)
        return follow(rows, self.clock[rows], values, rounding, healthy, self.witnesses(sensor)[rows])

    def verdict(
        self, sensor: int, stretches: list[Stretch], memory: np.ndarray, rng: np.random.Generator
    ) -> Verdict:
        """Estimate and repair one sensor from the readings that passed."""
        values = np.where(self.faulty[:, sensor], np.nan, self.values[:, sensor])
        estimate, doubt = level_estimate(self.witnesses(sensor), values, ~np.isnan(values))
        filled, margin = repair(values, estimate, doubt, memory, self.clock, rng)
        residual = (values - estimate) / doubt
        width = doubt * np.hypot(spread(residual[~np.isnan(residual)]), self.steps[sensor] / 2)
        width *= self.scale.width * self.scale.slope(np.nan_to_num(estimate))
        repairs = self.scale.back(np.array([filled, filled - margin, filled + margin]))
        return Verdict(stretches, self.scale.back(estimate), width, min(memory[1], 0.999), repairs)
