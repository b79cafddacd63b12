"""Counters and angles, whose readings cannot be judged as they stand."""

import numpy as np

from wsnlab.methods.series import ROUND_OFF, changes, plausible_range, quantile, typical_size

PLAIN, COUNTER, ANGLE = "plain", "counter", "angle"
TURNS = ((0, 360), (-180, 360), (0, 2 * np.pi), (-np.pi, 2 * np.pi))  # the start, and a full turn
STRAYS = 0.05  # the share of readings or changes that may break the pattern, being faults
LEAP = 10  # times a usual large change: no longer the same process
FEW = 50  # rises, which any quantity may make in a row: among so few, one fall rules out a counter
POINTS = 8  # on the coarsest compass


class Quantity:
    """What one sensor measures, as far as its readings tell."""

    def __init__(self, values: np.ndarray) -> None:
        readings = values[~np.isnan(values)]
        dials: list[tuple[float, float]] = [dial for dial in TURNS if _wraps(readings, *dial)]
        self.start, self.turn = dials[0] if dials else (0.0, 0.0)
        self.direction = next((sign for sign in (1, -1) if _counts(sign * readings)), 0)
        self.kind = COUNTER if self.direction else ANGLE if self.turn else PLAIN

    def views(self, values: np.ndarray) -> list[np.ndarray]:
        """What the detector reads: a counter's increments, or an angle's sine and cosine."""
        if self.kind == COUNTER:
            increments = self.direction * np.diff(values, prepend=np.nan)
            return [np.where(increments < 0, np.nan, increments)]  # a reset is no flow
        if self.kind == ANGLE:
            return [wave(2 * np.pi * values / self.turn) for wave in (np.sin, np.cos)]
        return [values]

    def impossible(self, values: np.ndarray) -> np.ndarray:
        """True where an angle is off the dial, or a counter leaps away and then back."""
        if self.kind == ANGLE:
            return ~_on_dial(values, self.start, self.turn) & ~np.isnan(values)
        wrong = np.zeros(len(values), bool)
        if self.kind == COUNTER:
            totals = self.direction * values
            change, lowest, highest = changes(totals), quantile(totals, 0), quantile(totals, 1)
            large = typical_size(change[change > 0])
            leaps = np.flatnonzero(np.abs(change) > LEAP * large)
            for away, back in zip(leaps[:-1], leaps[1:], strict=True):
                before = totals[away] - change[away]
                growth = min((back - away + 1) * 2 * large, abs(change[away]) / 2)
                resumed = change[away] * change[back] < 0 <= totals[back] - before <= growth
                # A shower between two resets, or a valve that opens once, leaps and returns too.
                wrong[away:back] |= resumed and lowest < before < highest and not wrong[away - 1]
        return wrong & ~np.isnan(values)

    def unwrap(self, values: np.ndarray) -> np.ndarray:
        """The readings without an angle's jumps at north, for filling gaps."""
        if self.kind == ANGLE:
            values = values.copy()
            present = ~np.isnan(values)
            values[present] = np.unwrap(values[present], period=self.turn)
        return values

    def restrain(self, ends: np.ndarray, steps: np.ndarray, healthy: np.ndarray) -> np.ndarray:
        """Bring the estimates at `steps`, and their intervals, to what the sensor could read."""
        if self.kind == ANGLE:
            margins = (ends - ends[0]).clip(-self.turn / 2, self.turn / 2)
            return self.start + (ends[0] - self.start) % self.turn + margins
        ends = ends.clip(*plausible_range(healthy))
        if self.kind == COUNTER:  # between the totals on either side, and never running backwards
            ends, totals = self.direction * ends, self.direction * healthy
            known = np.flatnonzero(~np.isnan(totals))
            gap = np.searchsorted(known, steps)
            padded = np.pad(totals[known], 1, constant_values=(-np.inf, np.inf))
            before, after = padded[gap], padded[gap + 1]
            ends = np.where(before <= after, ends.clip(before, after), np.nan)  # or else a reset
            for piece in np.split(ends, np.flatnonzero(np.diff(gap)) + 1, axis=1):
                piece[:] = np.maximum.accumulate(piece, axis=1)
            ends = self.direction * ends
        return ends


def _counts(readings: np.ndarray) -> bool:
    """Whether the readings hardly ever fall, other than to start again from the bottom."""
    change = np.diff(readings)
    rises, falls = (sign * change > ROUND_OFF * np.abs(readings[1:]) for sign in (1, -1))
    if rises.sum() < 3 or falls.sum() > rises.sum() / 3:  # a switch falls as often as it rises
        return False
    resets = readings[1:] <= readings.min() + STRAYS * typical_size(change[falls], 0.5)
    return bool(np.sum(falls & ~resets) <= STRAYS * max(rises.sum() - FEW, 0))


def _on_dial(values: np.ndarray, start: float, turn: float) -> np.ndarray:
    return np.abs(values - start - turn / 2) <= 0.501 * turn  # 6.29 is 2 pi, rounded


def _wraps(readings: np.ndarray, start: float, turn: float) -> bool:
    """Whether the readings stay on the dial, and their largest jumps are short ways past north."""
    on_dial = readings[_on_dial(readings, start, turn)]
    if len(on_dial) <= (1 - STRAYS) * len(readings):
        return False
    jumps = np.abs(np.diff(on_dial))
    wraps = np.flatnonzero(jumps > turn / 2)
    # A lamp that goes from 0 to 350 lux also jumps so far, but always from the same value.
    lower_ends = np.unique(np.minimum(on_dial[wraps], on_dial[wraps + 1]))
    varied = len(lower_ends) >= min(len(wraps) / 2, 3)
    varied &= len(np.unique(on_dial)) >= POINTS and np.mean(on_dial == on_dial.min()) < 0.5
    # Random jumps of over half a turn have 0.35 of a turn left to go, at the median.
    short = len(wraps) and turn - np.median(jumps[wraps]) < min(0.3 * turn, LEAP * jumps.mean())
    return bool(short and varied and np.ptp(on_dial) > 0.9 * turn)
