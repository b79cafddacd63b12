"""Residuals at the last step of each window that use the step before it too."""

import numpy as np
from scipy import sparse

from wsnlab.methods.median import neighbour_median
from wsnlab.methods.ridge import fit_ridge


def change_residual(windows: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Each sensor's last change minus the median of its neighbours' changes, window x sensor."""
    change = windows[:, -1] - windows[:, -2]
    return change - neighbour_median(change, neighbours)


class RidgeResidual:
    """Regress each sensor on its neighbours now, and on them and itself a step ago."""

    def __init__(self, neighbours: np.ndarray, penalty: float) -> None:
        own = np.arange(len(neighbours))[:, None]
        self.columns = np.hstack([own, neighbours, len(neighbours) + neighbours])
        self.penalty = penalty

    def fit(self, windows: np.ndarray, present: np.ndarray) -> "RidgeResidual":
        """Learn from healthy windows without gaps. `present` is False for filled-in last steps."""
        sensors, inputs = self.columns.shape
        rows = np.ascontiguousarray(_last_two(windows).T)
        weights, self.intercept_ = np.zeros((sensors, inputs)), np.zeros(sensors)
        # A sensor with fewer real readings than weights is fitted on the filled-in ones too.
        present = present | (present.sum(axis=0) <= inputs)
        for i, (columns, used) in enumerate(zip(self.columns, present.T, strict=True)):
            fit = fit_ridge(rows[columns].T[used], rows[sensors + i, used], self.penalty)
            weights[i], self.intercept_[i] = fit
        starts = inputs * np.arange(sensors + 1)
        parts = weights.ravel(), self.columns.ravel(), starts
        self.weights_ = sparse.csr_array(parts, shape=(sensors, 2 * sensors))
        return self

    def residual(self, windows: np.ndarray) -> np.ndarray:
        """The last step's readings minus their estimates, window x sensor."""
        return windows[:, -1] - (self.weights_ @ _last_two(windows).T).T - self.intercept_


def _last_two(windows: np.ndarray) -> np.ndarray:
    return windows[:, -2:].reshape(len(windows), -1)


def deviations(residuals: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The root mean square of each sensor's residuals, drawn a little towards the network's.

    The pull, worth ten readings, keeps a sensor that seldom reports or never moves above zero.
    """
    squares = np.where(present, residuals**2, 0)
    overall = squares.sum() / present.sum() or 1.0
    return np.sqrt((squares.sum(axis=0) + 10 * overall) / (present.sum(axis=0) + 10))
