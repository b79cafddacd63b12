"""Correct faulty readings: with perfect flags, and behind a real detector."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from wsnlab.experiments.setting import Setting, prepare
from wsnlab.experiments.spotting import Detector, plant
from wsnlab.methods.correctors import PaperRBF, ResidualRBF, anchored, interpolate
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.rbf import RBF
from wsnlab.metrics import rmse
from wsnlab.network import Network

Corrector = Callable[[np.ndarray], np.ndarray]
TOLERANCE = 1.0  # in units of the setting's scale: 1 °C for temperature


def correction(network: Network, share: float = 0.1, seed: int = 0) -> pd.DataFrame:
    """Score each corrector on later steps, of which `share` of the readings are made faulty.

    `rmse` is over the faulty readings, with perfect flags. The other columns are for the
    whole chain, in which one detector says what to replace: `accuracy` is the share of faulty
    readings that end within the tolerance of the truth, `harm` the share of healthy readings
    pushed out of it, and `seconds` the processor time to detect and correct, without training.
    """
    if not 0 < share < 1:
        raise ValueError(f"share is a fraction of the readings, such as 0.1, not {share}")
    setting = prepare(network)
    planted = plant(setting, setting.test, share, seed)
    reported, truth, faulty = planted.network.values, setting.test.values, planted.truth
    healthy = ~faulty & ~np.isnan(truth)
    detector = Detector(setting, seed).fit(share)
    start = time.process_time()
    flagged = detector.predict(reported)
    detecting = time.process_time() - start

    def scores(known: np.ndarray, chained: np.ndarray, seconds: float) -> dict[str, float]:
        close = np.abs(chained - truth) <= TOLERANCE * setting.scale
        return {
            "rmse": rmse(truth[faulty], known[faulty]),
            "accuracy": close[faulty].mean(),
            "harm": 1 - close[healthy].mean(),
            "seconds": seconds,
        }

    rows = {"no correction": scores(reported, reported, 0.0)}
    for name, corrector in fit_correctors(setting, share, seed).items():
        start = time.process_time()
        chained = correct(reported, flagged, corrector)
        seconds = detecting + time.process_time() - start
        rows[name] = scores(correct(reported, faulty, corrector), chained, seconds)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("method")


def correct(reported: np.ndarray, flagged: np.ndarray, corrector: Corrector) -> np.ndarray:
    """Replace the flagged readings by estimates from the others; keep any that has no estimate."""
    estimate = corrector(np.where(flagged, np.nan, reported))
    return np.where(flagged & ~np.isnan(estimate), estimate, reported)


def fit_correctors(setting: Setting, share: float, seed: int) -> dict[str, Corrector]:
    """The correctors, fitted on the earlier steps.

    The RBFs' settings were chosen by trial on a split of Vlinder's earlier steps.
    """
    values, linear = setting.train.values, setting.linear
    return {
        "interpolation": interpolate,
        "neighbour median": _tuned_median(setting, share, seed),
        "linear": linear.predict,
        "paper RBF": PaperRBF(linear, RBF(20, 4.0, 0.001, seed)).fit(values).predict,
        "residual RBF": ResidualRBF(linear, RBF(40, 0.3, 1.0, seed)).fit(values).predict,
        "anchored linear": lambda gappy: anchored(gappy, linear.predict(gappy)),
    }


def _tuned_median(setting: Setting, share: float, seed: int) -> Corrector:
    """The neighbour median, with the number of neighbours that does best in training."""
    values = setting.train.values
    rehearsal = plant(setting, setting.train, share, seed)

    def median_of(count: int) -> Corrector:
        model = NeighbourMedian(setting.neighbours[:, :count]).fit(values)
        return lambda gappy: interpolate(model.predict(gappy))  # across steps with no neighbour

    def error(corrector: Corrector) -> float:
        corrected = correct(rehearsal.network.values, rehearsal.truth, corrector)
        return rmse(values[rehearsal.truth], corrected[rehearsal.truth])

    return min(map(median_of, (2, 3, 5, 8, 12)), key=error)
