"""Windows of readings, window x step x sensor. The last step of each is the one under test."""

import numpy as np

from wsnlab.methods.median import NeighbourMedian

STEPS = 4
SHARE_OF_SENSORS = 0.05


def windows_ending(values: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each step in `ends`, the readings of that step and of the three before it."""
    if ends.min(initial=STEPS) < STEPS - 1:
        raise ValueError(f"a window cannot end before step {STEPS - 1}")
    return values[ends[:, None] + np.arange(1 - STEPS, 1)]


def plant(
    windows: np.ndarray, size: float, share: float, rng: np.random.Generator, lasting: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """In `share` of the windows, add `size` to 5% of the sensors for the last `lasting` steps.

    Returns the new windows and the truth, window x sensor.
    """
    count, steps, sensors = windows.shape
    if not 1 <= lasting <= steps:
        raise ValueError(f"a fault can last 1 to {steps} steps of a window, not {lasting}")
    truth = np.zeros((count, sensors), bool)
    chosen = rng.choice(count, max(round(share * count), 1), replace=False)
    faulty = np.arange(sensors) < max(round(SHARE_OF_SENSORS * sensors), 1)
    truth[chosen] = rng.permuted(np.tile(faulty, (len(chosen), 1)), axis=1)
    planted = windows.copy()
    planted[:, -lasting:] += size * truth[:, None]
    return planted, truth


def fill_gaps(windows: np.ndarray, median: NeighbourMedian, usual: np.ndarray) -> np.ndarray:
    """Replace each NaN by the neighbours' estimate, or by the sensor's `usual` value if none.

    The estimate is shifted by the sensor's latest gap from it in the window, so that it does not
    jump. Only earlier steps set that shift: a fault under test must not leak into its history.
    """
    filled = windows.copy()
    gappy = np.isnan(windows).any(axis=(1, 2))
    shift = np.zeros_like(windows[gappy, 0])
    for step in range(windows.shape[1]):
        readings = windows[gappy, step]
        estimate = median.predict(readings)
        guess = np.where(np.isnan(estimate), usual, estimate + shift)
        filled[gappy, step] = np.where(np.isnan(readings), guess, readings)
        shift = np.where(np.isnan(readings - estimate), shift, readings - estimate)
    return filled
