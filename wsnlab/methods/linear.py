"""Estimate each sensor by ridge regression on whichever of its neighbours report."""

import numpy as np

from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.ridge import solve_ridge


class NeighbourRegression:
    """A weighted sum of the neighbours, with weights for each set of them that may be present.

    `penalty` is the ridge penalty as a share of a typical sensor's sum of squares, so that it
    means the same in any unit.
    """

    def __init__(self, neighbours: np.ndarray, penalty: float = 0.01) -> None:
        self.neighbours, self.penalty = neighbours, penalty

    def fit(self, values: np.ndarray) -> "NeighbourRegression":
        """Learn how the sensors vary together. A gap counts as the neighbour median."""
        values = values[~np.isnan(values).all(axis=1)]
        if len(values) < 2 or np.isinf(values).any():
            raise ValueError("the regression needs finite readings at two or more steps")
        median = NeighbourMedian(self.neighbours).fit(values).predict(values)
        filled = np.where(np.isnan(values), median, values)
        filled = np.where(np.isnan(filled), np.nanmean(values, axis=1, keepdims=True), filled)
        self.mean_, self.covariance_ = filled.mean(axis=0), np.cov(filled.T)
        self.ridge_ = self.penalty * self.covariance_.diagonal().mean() or 1.0
        return self

    def predict(self, values: np.ndarray) -> np.ndarray:
        """What each sensor should read, time x sensor; its mean where no neighbour reports."""
        if values.ndim != 2 or values.shape[1] != len(self.mean_):
            raise ValueError(f"expected time x {len(self.mean_)} readings, not {values.shape}")
        present, centred = ~np.isnan(values), np.nan_to_num(values - self.mean_)
        estimate = np.empty(values.shape)
        for sensor, near in enumerate(self.neighbours):
            # Gaps last, so new weights are needed only at the steps where one starts or ends.
            here = present[:, near]
            changes = np.r_[True, (here[1:] != here[:-1]).any(axis=1)]
            weights = self._weights(sensor, here[changes])[np.cumsum(changes) - 1]
            estimate[:, sensor] = np.vecdot(centred[:, near], weights)
        return estimate + self.mean_

    def _weights(self, sensor: int, present: np.ndarray) -> np.ndarray:
        """For each row of `present`, ridge weights that are 0 for the absent neighbours."""
        near = self.neighbours[sensor]
        gram = self.covariance_[np.ix_(near, near)] * present[:, :, None] * present[:, None, :]
        moments = self.covariance_[sensor, near] * present
        return solve_ridge(gram, moments, self.ridge_)
