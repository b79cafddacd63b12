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
    width = max(middle - low, (high - low) / 20, 3 * step)
    return Scale(float(low), float(width), skewed=bool(high - middle > 3 * width))


def resolution(readings: np.ndarray) -> float:
    """The step that one sensor's readings are rounded to; 0 if they never change."""
    steps = np.diff(np.unique(readings[np.isfinite(readings)]))
    return float(np.quantile(steps, 0.25, method="lower")) if len(steps) else 0.0


def spread(errors: np.ndarray) -> float:
    """A standard deviation about zero that wild values cannot inflate; 0 if there are none."""
    if not len(errors):
        return 0.0
    quartile = 3 * len(errors) // 4
    return float(np.partition(np.abs(errors), quartile)[quartile] / 1.1503)


def _sinh(scaled: np.ndarray) -> np.ndarray:
    return np.sinh(scaled.clip(-np.arcsinh(FARTHEST), np.arcsinh(FARTHEST)))
