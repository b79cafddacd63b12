"""The course's baseline: a sensor should read what its neighbours' median reads."""

import numpy as np


def median_of_present(values: np.ndarray) -> np.ndarray:
    """The median over the last axis, skipping NaN; NaN where there is nothing else."""
    ordered = np.sort(values, axis=-1)  # NaN sorts last
    present = np.sum(~np.isnan(ordered), axis=-1, keepdims=True)
    low = np.take_along_axis(ordered, (present - 1) // 2, axis=-1)
    high = np.take_along_axis(ordered, present // 2, axis=-1)
    return (low + high)[..., 0] / 2


def neighbour_median(values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Each sensor's neighbours' median, time x sensor; NaN where none of them reports."""
    if values.ndim != 2 or neighbours.ndim != 2 or values.shape[1] != len(neighbours):
        raise ValueError(
            f"expected time x sensor readings and sensor x k neighbours, "
            f"not {values.shape} and {neighbours.shape}"
        )
    return median_of_present(values[:, neighbours])


class NeighbourMedian:
    """The neighbours' median plus each sensor's bias, its usual gap from that median."""

    def __init__(self, neighbours: np.ndarray) -> None:
        self.neighbours = neighbours

    def fit(self, values: np.ndarray) -> "NeighbourMedian":
        """Learn the biases. A sensor that never reports with a neighbour gets none."""
        gaps = values - neighbour_median(values, self.neighbours)
        self.bias_ = np.nan_to_num(median_of_present(gaps.T))
        return self

    def predict(self, values: np.ndarray) -> np.ndarray:
        """What each sensor should read, time x sensor; NaN where no neighbour reports."""
        return neighbour_median(values, self.neighbours) + self.bias_
