"""Correct faulty readings: with perfect flags, and behind a real detector."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from numpy.lib.stride_tricks import sliding_window_view

from wsnlab.faults import Injection, inject_random
from wsnlab.lessons.cross_correlation.windows import (
    CLASSES,
    SIZES,
    WINDOW,
    TimeSplit,
    split_by_time,
)
from wsnlab.lessons.rbf_correction.correctors import PaperRBF, ResidualRBF, anchored, interpolate
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.prototypes import BlockEncoder, embed, log_probabilities, prototypes, train
from wsnlab.methods.rbf import RBF
from wsnlab.methods.seeding import seeded
from wsnlab.metrics import best_threshold, rmse
from wsnlab.network import Network

Corrector = Callable[[np.ndarray], np.ndarray]
TOLERANCE = 1.0  # in units of the split's scale: 1 °C for temperature
INJECTIONS, EXAMPLES = 3, 500  # examples of each class from each injection
BATCH = 512


def correction(network: Network, share: float = 0.1, seed: int = 0) -> pd.DataFrame:
    """Score each corrector on later steps, of which `share` of the readings are made faulty.

    `rmse` is over the faulty readings, with perfect flags. The other columns are for the
    whole chain, in which one detector says what to replace: `accuracy` is the share of faulty
    readings that end within the tolerance of the truth, `harm` the share of healthy readings
    pushed out of it, and `seconds` the processor time to detect and correct, without training.
    """
    if not 0 < share < 1:
        raise ValueError(f"share is a fraction of the readings, such as 0.1, not {share}")
    split = split_by_time(network)
    injected = inject_share(split, split.test, share, seed)
    reported, truth, faulty = injected.network.values, split.test.values, injected.truth
    healthy = ~faulty & ~np.isnan(truth)
    detector = PrototypeDetector(split, seed).fit(share)
    start = time.process_time()
    flagged = detector.predict(reported)
    detecting = time.process_time() - start

    def scores(known: np.ndarray, chained: np.ndarray, seconds: float) -> dict[str, float]:
        close = np.abs(chained - truth) <= TOLERANCE * split.scale
        return {
            "rmse": rmse(truth[faulty], known[faulty]),
            "accuracy": close[faulty].mean(),
            "harm": 1 - close[healthy].mean(),
            "seconds": seconds,
        }

    rows = {"no correction": scores(reported, reported, 0.0)}
    for name, corrector in fit_correctors(split, share, seed).items():
        start = time.process_time()
        chained = correct(reported, flagged, corrector)
        seconds = detecting + time.process_time() - start
        rows[name] = scores(correct(reported, faulty, corrector), chained, seconds)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("method")


def correct(reported: np.ndarray, flagged: np.ndarray, corrector: Corrector) -> np.ndarray:
    """Replace the flagged readings by estimates from the others; keep any that has no estimate."""
    estimate = corrector(np.where(flagged, np.nan, reported))
    return np.where(flagged & ~np.isnan(estimate), estimate, reported)


def fit_correctors(split: TimeSplit, share: float, seed: int) -> dict[str, Corrector]:
    """The correctors, fitted on the earlier steps.

    The RBFs' settings were chosen by trial on a split of Vlinder's earlier steps.
    """
    values, linear = split.train.values, split.linear
    return {
        "interpolation": interpolate,
        "neighbour median": _tuned_median(split, share, seed),
        "linear": linear.predict,
        "paper RBF": PaperRBF(linear, RBF(20, 4.0, 0.001, seed)).fit(values).predict,
        "residual RBF": ResidualRBF(linear, RBF(40, 0.3, 1.0, seed)).fit(values).predict,
        "anchored linear": lambda gappy: anchored(gappy, linear.predict(gappy)),
    }


def _tuned_median(split: TimeSplit, share: float, seed: int) -> Corrector:
    """The neighbour median, with the number of neighbours that does best in training."""
    values = split.train.values
    calibration = inject_share(split, split.train, share, seed)

    def median_of(count: int) -> Corrector:
        model = NeighbourMedian(split.neighbours[:, :count]).fit(values)
        return lambda gappy: interpolate(model.predict(gappy))  # across steps with no neighbour

    def error(corrector: Corrector) -> float:
        corrected = correct(calibration.network.values, calibration.truth, corrector)
        return rmse(values[calibration.truth], corrected[calibration.truth])

    return min(map(median_of, (2, 3, 5, 8, 12)), key=error)


def inject_share(split: TimeSplit, part: Network, share: float, seed: int) -> Injection:
    """Faults of five kinds in `share` of the readings, rounded as the sensors round."""
    sizes = (split.scale * SIZES[0], split.scale * SIZES[1])
    return inject_random(part, share, CLASSES[1:], sizes, seed=seed, rounded=True)


class PrototypeDetector:
    """Classifies each reading by the window around it, and flags those unlikely to be normal."""

    def __init__(self, split: TimeSplit, seed: int = 0) -> None:
        self.split, self.seed = split, seed
        self.median = NeighbourMedian(split.neighbours[:, :5]).fit(split.train.values)

    def fit(self, share: float) -> "PrototypeDetector":
        """Learn from faults injected in the training steps; set the threshold on fresh ones."""
        rng = np.random.default_rng(self.seed)
        *injections, calibration = (
            inject_share(self.split, self.split.train, share, seed)
            for seed in rng.integers(2**32, size=INJECTIONS + 1).tolist()
        )
        drawn = [self._examples(injected, rng) for injected in injections]
        classes = min(map(len, drawn))  # a tiny network may have no room for the last kinds
        examples = torch.cat([each[:classes] for each in drawn], dim=1)
        with seeded(self.seed):
            self.encoder_ = BlockEncoder(examples.shape[2])
        train(self.encoder_, examples, episodes=600, seed=self.seed)
        self.prototypes_ = prototypes(embed(self.encoder_, examples))
        self.threshold_ = best_threshold(
            calibration.truth, self.suspicion(calibration.network.values)
        )
        return self

    def predict(self, values: np.ndarray) -> np.ndarray:
        """True for each reading that seems faulty."""
        return self.suspicion(values) > self.threshold_

    @torch.no_grad()
    def suspicion(self, values: np.ndarray) -> np.ndarray:
        """Minus the log probability that each reading is normal; NaN where it is missing."""
        windows, places = self._windows(values), np.argwhere(~np.isnan(values))
        scores = np.full(values.shape, np.nan)
        for start in range(0, len(places), BATCH):
            batch = tuple(places[start : start + BATCH].T)
            embedded = self.encoder_(torch.from_numpy(windows[batch]))
            scores[batch] = -log_probabilities(embedded, self.prototypes_)[:, 0].numpy()
        return scores

    def _examples(self, injected: Injection, rng: np.random.Generator) -> torch.Tensor:
        values = injected.network.values
        labels = np.where(np.isnan(values), -1, 0)
        for fault in injected.faults:
            labels[fault.start : fault.stop, fault.sensor] = CLASSES.index(fault.kind)
        places = [np.argwhere(labels == label) for label in range(len(CLASSES))]
        chosen = np.array([rng.choice(found, EXAMPLES) for found in places if len(found)])
        return torch.from_numpy(self._windows(values)[chosen[..., 0], chosen[..., 1]])

    def _windows(self, values: np.ndarray) -> np.ndarray:
        """Time x sensor x channel x step, with each reading in the middle of its window."""
        change = np.diff(values, axis=0, prepend=np.nan) / self.split.scale
        residuals = [
            (values - model.predict(values)) / (2 * self.split.scale)
            for model in (self.split.linear, self.median)  # the median survives bad neighbours
        ]
        volatility = np.log(np.abs(change) + 0.05) / 2
        channels = np.nan_to_num(
            np.stack([*residuals, change, volatility], axis=-1, dtype=np.float32)
        )
        padded = np.pad(channels, [(WINDOW // 2, WINDOW // 2 - 1), (0, 0), (0, 0)])
        return sliding_window_view(padded, WINDOW, axis=0)
