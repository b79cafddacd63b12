"""The baselines without a neural network: residuals, and the detectors tuned on them."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy import sparse

from wsnlab.lessons.gcn_gru.protocol import Detect, WindowSplit
from wsnlab.methods.dfd import Ballot
from wsnlab.methods.median import neighbour_median
from wsnlab.methods.ridge import fit_ridge
from wsnlab.metrics import best_threshold

Score = Callable[[np.ndarray], np.ndarray]  # from windows to numbers, window x sensor
PENALTIES = (1, 10, 100, 1000)  # times the variance of a step's change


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


def thresholded(split: WindowSplit, score: Score) -> tuple[Detect, float]:
    """The detector that flags high scores, and its F1 on the faults that it was tuned on."""
    windows, truth, present = split.tuning
    scores = score(windows)
    threshold = best_threshold(truth[present], scores[present])
    f1 = split.tuning.scores(scores > threshold)["f1"]
    return lambda windows: score(windows) > threshold, f1


def one_sided(split: WindowSplit, residual: Score, scale: np.ndarray | float = 1.0) -> Score:
    """Look only in the direction of the training faults, as a trained network learns to."""
    return lambda windows: np.sign(split.size) * residual(windows) / scale


def all_normal(split: WindowSplit) -> Detect:
    """Flag nothing."""
    return lambda windows: np.zeros(windows[:, -1].shape, bool)


def median(split: WindowSplit) -> Detect:
    """Lesson 00's detector: the gap from the neighbours' median, less the sensor's bias."""
    return _scaled(split, lambda windows: windows[:, -1] - split.median.predict(windows[:, -1]))


def median_of_change(split: WindowSplit) -> Detect:
    """The same idea, applied to the change since the last step."""
    return _scaled(split, lambda windows: change_residual(windows, split.neighbours[:, :5]))


def _scaled(split: WindowSplit, residual: Score) -> Detect:
    """Try one threshold for all sensors, one in proportion to each one's noise, and halfway."""
    noise = deviations(residual(split.healthy.windows), split.healthy.present)
    tried = [thresholded(split, one_sided(split, residual, noise**power)) for power in (0, 0.5, 1)]
    return max(tried, key=lambda pair: pair[1])[0]


def tuned_ridge(split: WindowSplit, two_sided: bool = False) -> tuple[Score, Detect]:
    """The ridge residual with the best of the penalties, and its detector."""
    windows, _, present = split.healthy
    variance = np.diff(windows, axis=1).var() or 1.0
    tried = []
    for penalty in PENALTIES:
        ridge = RidgeResidual(split.neighbours, penalty * variance).fit(windows, present)
        score = _size_of(ridge.residual) if two_sided else one_sided(split, ridge.residual)
        tried.append((ridge.residual, *thresholded(split, score)))
    return max(reversed(tried), key=lambda found: found[2])[:2]  # a tie goes to the larger penalty


def _size_of(residual: Score) -> Score:
    return lambda windows: np.abs(residual(windows))


def ridge_residual(split: WindowSplit) -> Detect:
    """Flag a reading that is far from its ridge estimate, on the side of the training faults."""
    return tuned_ridge(split)[1]


def two_sided_ridge(split: WindowSplit) -> Detect:
    """Flag a reading that is far from its ridge estimate, on either side."""
    return tuned_ridge(split, two_sided=True)[1]


def dfd(split: WindowSplit) -> Detect:
    """DFD, with the best pair of limits on a grid."""
    return _vote(split, Ballot.dfd, gaps=(0, 0.2, 0.4, 0.6, 0.8))


def ndfd(split: WindowSplit) -> Detect:
    """NDFD, with the best pair of limits on a grid. Either limit suffices, so gaps are wider."""
    return _vote(split, Ballot.ndfd, gaps=(0.6, 0.8, 1, 1.5, 2, 4, np.inf))


def _vote(split: WindowSplit, rule: Callable[..., np.ndarray], gaps: tuple[float, ...]) -> Detect:
    changes = (0, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 1.5)
    grid = abs(split.size) * np.array(list(product(gaps, changes)))
    ballot = Ballot(split.tuning.windows, split.links)
    best = max(grid, key=lambda limits: split.tuning.scores(rule(ballot, *limits))["f1"])
    return lambda windows: rule(Ballot(windows, split.links), *best)
