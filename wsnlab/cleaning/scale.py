"""Put readings on a scale where errors are about equally large at every level."""

from typing import NamedTuple

import numpy as np

FARTHEST = 1e4  # widths; a reading further out is simply wrong, and would swamp every sum


class Scale(NamedTuple):
    """Readings less `origin`, over `width`. If `skewed`, large ones are squeezed as by a log."""

    origin: float
    width: float
    skewed: bool

    def forward(self, readings: np.ndarray) -> np.ndarray:
        """From readings to the working scale."""
        reach = FARTHEST * self.width
        scaled = np.clip(readings - self.origin, -reach, reach) / self.width
        return np.arcsinh(scaled) if self.skewed else scaled

    def back(self, scaled: np.ndarray) -> np.ndarray:
        """From the working scale to readings."""
        return self.origin + self.width * (_sinh(scaled) if self.skewed else scaled)

    def slope(self, scaled: np.ndarray) -> np.ndarray:
        """What one unit of the working scale is worth there, in the readings' unit."""
        return self.width * (np.hypot(1, _sinh(scaled)) if self.skewed else np.ones(len(scaled)))


def fit_scale(readings: np.ndarray) -> Scale:
    """One scale for related sensors. It is skewed if the typical sensor has a long upper tail."""
    present = [column[~np.isnan(column)] for column in readings.T]
    low, middle, high = np.median([np.quantile(x, [0.05, 0.5, 0.95]) for x in present], axis=0)
    step = np.median([resolution(x) for x in present])
    width = max(middle - low, (high - low) / 20, 3 * step) or 1.0
    return Scale(float(low), float(width), skewed=bool(high - middle > 3 * width))


def resolution(readings: np.ndarray) -> float:
    """The step that one sensor's readings are rounded to; 0 if they never change."""
    levels, counts = np.unique(readings[np.isfinite(readings)], return_counts=True)
    # Where values recur, go by those: a few that were never rounded must not hide the step.
    common = levels[counts > 2]
    if len(common) > 1 and counts[counts > 2].sum() > counts.sum() / 2:
        levels = common
    steps = np.diff(levels)
    steps = steps[steps > 1e-12 * np.abs(levels[1:])]  # 0.1 + 0.2 is not another level than 0.3
    return float(np.quantile(steps, 0.25, method="lower")) if len(steps) else 0.0


def spread(errors: np.ndarray) -> float:
    """A standard deviation about zero that wild values cannot inflate; 0 if there are none."""
    if not len(errors):
        return 0.0
    sizes = np.abs(errors)
    middle, upper = np.partition(sizes, places := [len(sizes) // 2, 3 * len(sizes) // 4])[places]
    # The upper quartile is steadier under rounding; the median holds if a third are wild.
    return float(min(upper / 1.15, 1.5 * middle / 0.6745 or np.inf))


def _sinh(scaled: np.ndarray) -> np.ndarray:
    return np.sinh(scaled.clip(-np.arcsinh(FARTHEST), np.arcsinh(FARTHEST)))
