"""Put readings on a scale where errors are about equally large at every level."""

from typing import NamedTuple

import numpy as np

FARTHEST = 1e5  # beyond this many spreads a reading is simply wrong, and its square must not overflow


class Scale(NamedTuple):
    """Readings less `origin`, over `width`; if `skewed`, large ones are then squeezed like a log."""

    origin: float
    width: float
    skewed: bool

    def forward(self, readings: np.ndarray) -> np.ndarray:
        """From readings to the working scale."""
        reach = FARTHEST * self.width
        scaled = np.clip(readings - self.origin, -reach, reach) / self.width
        return np.arcsinh(scaled) if self.skewed else scaled

    def slope(self, scaled: np.ndarray) -> np.ndarray:
        """How many widths one unit of the working scale is worth there."""
        return np.hypot(1, np.sinh(scaled.clip(-20, 20))) if self.skewed else np.ones(len(scaled))

    def back(self, scaled: np.ndarray) -> np.ndarray:
        """From the working scale to readings."""
        if self.skewed:
            scaled = np.sinh(np.clip(scaled, -np.arcsinh(FARTHEST), np.arcsinh(FARTHEST)))
        return self.origin + self.width * scaled


def fit_scale(values: np.ndarray) -> Scale:
    """One scale for related sensors. It is skewed if the typical sensor has a long upper tail."""
    present = [column[~np.isnan(column)] for column in values.T]
    low, middle, high = np.median([np.quantile(x, [0.05, 0.5, 0.95]) for x in present], axis=0)
    step = np.median([resolution(x) for x in present])
    width = max(middle - low, (high - low) / 20, 3 * step) or 1.0
    return Scale(float(low), float(width), skewed=bool(high - middle > 3 * width))


def resolution(readings: np.ndarray) -> float:
    """The step that one sensor's readings are rounded to; 0 if they never change."""
    steps = np.diff(np.unique(readings[np.isfinite(readings)]))
    return float(np.quantile(steps, 0.25, method="lower")) if len(steps) else 0.0


def spread(errors: np.ndarray) -> float:
    """A standard deviation that a tenth of wild values cannot inflate; 0 if there are none."""
    return float(np.quantile(np.abs(errors), 0.8) / 1.2816) if len(errors) else 0.0
