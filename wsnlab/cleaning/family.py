"""Judge a family of related sensors in rounds, each trusting only what the last one passed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsnlab import progress
from wsnlab.cleaning.estimate import estimate_level, held_out_estimate
from wsnlab.cleaning.evidence import Evidence
from wsnlab.cleaning.flat import at_rest
from wsnlab.cleaning.health import Health, learn_health
from wsnlab.cleaning.repair import limits, repair
from wsnlab.cleaning.scale import fit_scale, resolution, spread
from wsnlab.cleaning.search import search
from wsnlab.cleaning.stretches import Stretch, without_echoes
from wsnlab.cleaning.track import Track, follow
from wsnlab.cleaning.undo import undo_shifts
from wsnlab.methods.median import median_of_present

# For each round, the log odds from which a stretch is doubted, and the keenness for lasting
# shifts. The first is quick to doubt, since its estimates were fitted with the faults still in.
ROUNDS = ((-6.0, 1.5), (-3.0, 1.0), (-3.0, 1.0))


class Verdict(NamedTuple):
    """What was learned about one sensor, in the readings' unit, with an entry for every row.

    Attributes:
        stretches: Its faults (log odds above 0) and its suspect stretches.
        estimate: What it should read by its neighbours; NaN where none can be trusted.
        width: The size of a healthy residual.
        kept: The residual's autocorrelation.
        repairs: Three rows: values for its faulty and missing readings, and their two bounds.
    """

    stretches: list[Stretch]
    estimate: np.ndarray
    width: np.ndarray
    kept: float
    repairs: np.ndarray

    @classmethod
    def nothing(cls, rows: int) -> "Verdict":
        """The verdict on a sensor that cannot be judged."""
        unknown = np.full(rows, np.nan)
        return cls([], unknown, unknown, 0, np.tile(unknown, (3, 1)))


class Family:
    """Related sensors on one working scale, and what is thought of their readings so far.

    A `faulty` reading is not used for anything. One that is `doubted`, or `resting` where
    all sensors agree exactly, is only not learned from.
    """

    def __init__(
        self, readings: np.ndarray, clock: np.ndarray, neighbours: list[np.ndarray]
    ) -> None:
        self.clock, self.neighbours = clock, neighbours
        self.scale = fit_scale(readings)
        self.values = np.asfortranarray(self.scale.forward(readings))
        self.steps = [max(resolution(column), 1e-6 * self.scale.width) for column in readings.T]
        rests = np.array([at_rest(column) for column in readings.T])
        company = [rests[near].any(axis=0) | (not len(near)) for near in neighbours]
        self.resting = (rests & company).T
        self.faulty, self.doubted = (np.zeros_like(self.values, bool) for _ in range(2))

    def judge(self, rng: np.random.Generator) -> Iterator[Verdict]:
        """Find the faults, then estimate what each sensor should have read."""
        for number, settings in enumerate(ROUNDS, 1):
            found, health = self.round(f"round {number} of {len(ROUNDS)}", *settings, rng)
        for sensor in progress.track(range(len(found)), "correcting"):
            yield self.verdict(sensor, found[sensor], health.memory, rng)

    def round(
        self, label: str, least: float, keenness: float, rng: np.random.Generator
    ) -> tuple[list[list[Stretch]], Health]:
        """Judge every reading afresh, against the neighbours' readings that are not faulty."""
        sensors = range(len(self.neighbours))
        tracks = [self.track(sensor) for sensor in progress.track(sensors, f"{label}: estimating")]
        health = learn_health(tracks, self.unit(), rng)
        found = [
            [s.among(track.rows) for s in search(Evidence(track, health), least, keenness)]
            for track in progress.track(tracks, f"{label}: searching")
        ]
        found = without_echoes(found, self.neighbours, self.faulty)
        self.faulty[:] = self.doubted[:] = False
        for sensor, stretches in enumerate(found):
            for start, stop, _, odds in stretches:
                self.doubted[start:stop, sensor] = True
                self.faulty[start:stop, sensor] |= odds > 0
        return found, health

    def witnesses(self, sensor: int) -> np.ndarray:
        """The neighbours' readings, time x neighbour, NaN where they cannot be trusted."""
        near = self.neighbours[sensor]
        return np.where(self.faulty[:, near], np.nan, self.values[:, near])

    def track(self, sensor: int) -> Track:
        """The sensor's readings set against its trusted neighbours."""
        values = self.values[:, sensor]
        rounding = self.steps[sensor] / self.scale.slope(values)
        marks = self.resting[:, sensor], self.doubted[:, sensor]
        return follow(values, rounding, *marks, self.witnesses(sensor), self.clock)

    def unit(self) -> float:
        """The typical sensor's standard deviation from its neighbours' median; 0 for a lone one."""
        rows = slice(None, None, len(self.values) // 2000 | 1)
        values = np.where(self.faulty[rows] | self.resting[rows], np.nan, self.values[rows])
        deviations = []
        for own, near in zip(values.T, self.neighbours, strict=True):
            gaps = own - median_of_present(values[:, near[:5]]) if len(near) else own[:0]
            if len(gaps := gaps[~np.isnan(gaps)]):
                gaps -= np.median(gaps)
                deviations.append(np.std(gaps.clip(-8 * spread(gaps), 8 * spread(gaps))))
        return float(np.median(deviations)) if deviations else 0.0

    def verdict(
        self, sensor: int, stretches: list[Stretch], memory: np.ndarray, rng: np.random.Generator
    ) -> Verdict:
        """Estimate and repair one sensor from the readings that passed."""
        values = np.where(self.faulty[:, sensor], np.nan, self.values[:, sensor])
        witnesses = self.witnesses(sensor)
        estimate, doubt = estimate_level(witnesses, values, ~np.isnan(values))
        held_out = held_out_estimate(witnesses, values)
        filled, margin = repair(values, estimate, held_out, doubt, memory, self.clock, rng)
        repairs = self.scale.back(np.array([filled, filled - margin, filled + margin]))

        residual = (values - estimate) / doubt
        width = doubt * spread(residual[~np.isnan(residual)])
        width = np.hypot(width * self.scale.slope(np.nan_to_num(estimate)), self.steps[sensor] / 2)
        readings, values, estimate, held_out = map(
            self.scale.back, (self.values[:, sensor], values, estimate, held_out)
        )
        healthy = (values - held_out) / width
        shifts = [s for s in stretches if s.test == "shift" and s.odds > 0]
        undo_shifts(repairs, shifts, readings, estimate, width, memory[1], healthy, rng)
        repairs = repairs.clip(*limits(values, self.scale.skewed))
        return Verdict(stretches, estimate, width, memory[1], repairs)
