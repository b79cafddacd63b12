"""The baselines without a neural network. Each takes a `Trial` and returns a tuned detector."""

from collections.abc import Callable
from itertools import product

import numpy as np

from wsnlab.experiments.graph_protocol import Detector, Trial
from wsnlab.methods.dfd import Ballot
from wsnlab.methods.window_residuals import RidgeResidual, change_residual, deviations
from wsnlab.metrics import best_threshold

Score = Callable[[np.ndarray], np.ndarray]  # from windows to numbers, window x sensor
PENALTIES = (1, 10, 100, 1000)  # times the variance of a step's change


def thresholded(trial: Trial, score: Score) -> tuple[Detector, float]:
    """The detector that flags high scores, and its F1 on the faults that it was tuned on."""
    windows, truth, present = trial.tuning
    scores = score(windows)
    threshold = best_threshold(truth[present], scores[present])
    f1 = trial.tuning.scores(scores > threshold)["f1"]
    return lambda windows: score(windows) > threshold, f1


def one_sided(trial: Trial, residual: Score, scale: np.ndarray | float = 1.0) -> Score:
    """Look only in the direction of the training faults, as a trained network learns to."""
    return lambda windows: np.sign(trial.size) * residual(windows) / scale


def all_normal(trial: Trial) -> Detector:
    """Flag nothing."""
    return lambda windows: np.zeros(windows[:, -1].shape, bool)


def median(trial: Trial) -> Detector:
    """Lesson 00's detector: the gap from the neighbours' median, less the sensor's bias."""
    return _scaled(trial, lambda windows: windows[:, -1] - trial.median.predict(windows[:, -1]))


def median_of_change(trial: Trial) -> Detector:
    """The same idea, applied to the change since the last step."""
    return _scaled(trial, lambda windows: change_residual(windows, trial.neighbours[:, :5]))


def _scaled(trial: Trial, residual: Score) -> Detector:
    """Try one threshold for all sensors, one in proportion to each one's noise, and halfway."""
    noise = deviations(residual(trial.healthy.windows), trial.healthy.present)
    tried = [thresholded(trial, one_sided(trial, residual, noise**power)) for power in (0, 0.5, 1)]
    return max(tried, key=lambda pair: pair[1])[0]


def tuned_ridge(trial: Trial, two_sided: bool = False) -> tuple[Score, Detector]:
    """The ridge residual with the best of the penalties, and its detector."""
    windows, _, present = trial.healthy
    variance = np.diff(windows, axis=1).var() or 1.0
    tried = []
    for penalty in PENALTIES:
        ridge = RidgeResidual(trial.neighbours, penalty * variance).fit(windows, present)
        score = _size_of(ridge.residual) if two_sided else one_sided(trial, ridge.residual)
        tried.append((ridge.residual, *thresholded(trial, score)))
    return max(reversed(tried), key=lambda found: found[2])[:2]  # a tie goes to the larger penalty


def _size_of(residual: Score) -> Score:
    return lambda windows: np.abs(residual(windows))


def ridge_residual(trial: Trial) -> Detector:
    """Flag a reading that is far from its ridge estimate, on the side of the training faults."""
    return tuned_ridge(trial)[1]


def two_sided_ridge(trial: Trial) -> Detector:
    """Flag a reading that is far from its ridge estimate, on either side."""
    return tuned_ridge(trial, two_sided=True)[1]


def dfd(trial: Trial) -> Detector:
    """DFD, with the best pair of limits on a grid."""
    return _vote(trial, Ballot.dfd, gaps=(0, 0.2, 0.4, 0.6, 0.8))


def ndfd(trial: Trial) -> Detector:
    """NDFD, with the best pair of limits on a grid. Either limit suffices, so gaps are wider."""
    return _vote(trial, Ballot.ndfd, gaps=(0.6, 0.8, 1, 1.5, 2, 4, np.inf))


def _vote(trial: Trial, rule: Callable[..., np.ndarray], gaps: tuple[float, ...]) -> Detector:
    changes = (0, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 1.5)
    grid = abs(trial.size) * np.array(list(product(gaps, changes)))
    ballot = Ballot(trial.tuning.windows, trial.links)
    best = max(grid, key=lambda limits: trial.tuning.scores(rule(ballot, *limits))["f1"])
    return lambda windows: rule(Ballot(windows, trial.links), *best)
