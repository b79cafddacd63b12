"""The first link of the paper's chain: a prototypical network that judges every reading."""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from wsnlab.experiments.setting import SIZES, Setting
from wsnlab.experiments.windows import CLASSES, WINDOW
from wsnlab.faults import Injection, inject_random
from wsnlab.methods.encoder import BlockEncoder
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.prototypes import embed, log_probabilities, prototypes, train
from wsnlab.methods.seeding import seeded
from wsnlab.metrics import best_threshold
from wsnlab.network import Network

PLANTINGS, EXAMPLES = 3, 500  # examples of each class from each planting
BATCH = 512


def plant(setting: Setting, part: Network, share: float, seed: int) -> Injection:
    """Faults of five kinds in `share` of the readings, rounded as the sensors round."""
    sizes = (setting.scale * SIZES[0], setting.scale * SIZES[1])
    planted = inject_random(part, share, CLASSES[1:], sizes, seed=seed)
    reported = part.with_values(setting.rounded(planted.network.values, part.values))
    return Injection(reported, part, planted.faults, planted.truth)


class Detector:
    """Names each reading from the window around it, and flags those unlikely to be normal."""

    def __init__(self, setting: Setting, seed: int = 0) -> None:
        self.setting, self.seed = setting, seed
        self.median = NeighbourMedian(setting.neighbours[:, :5]).fit(setting.train.values)

    def fit(self, share: float) -> "Detector":
        """Learn from faults planted in the training steps; set the threshold on fresh ones."""
        rng = np.random.default_rng(self.seed)
        *plantings, rehearsal = (
            plant(self.setting, self.setting.train, share, seed)
            for seed in rng.integers(2**32, size=PLANTINGS + 1).tolist()
        )
        drawn = [self._examples(planted, rng) for planted in plantings]
        classes = min(map(len, drawn))  # a tiny network may have no room for the last kinds
        examples = torch.cat([each[:classes] for each in drawn], dim=1)
        with seeded(self.seed):
            self.encoder_ = BlockEncoder(examples.shape[2])
        train(self.encoder_, examples, episodes=600, seed=self.seed)
        self.prototypes_ = prototypes(embed(self.encoder_, examples))
        self.threshold_ = best_threshold(rehearsal.truth, self.suspicion(rehearsal.network.values))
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

    def _examples(self, planted: Injection, rng: np.random.Generator) -> torch.Tensor:
        values = planted.network.values
        labels = np.where(np.isnan(values), -1, 0)
        for fault in planted.faults:
            labels[fault.start : fault.stop, fault.sensor] = CLASSES.index(fault.kind)
        places = [np.argwhere(labels == label) for label in range(len(CLASSES))]
        chosen = np.array([rng.choice(found, EXAMPLES) for found in places if len(found)])
        return torch.from_numpy(self._windows(values)[chosen[..., 0], chosen[..., 1]])

    def _windows(self, values: np.ndarray) -> np.ndarray:
        """Time x sensor x channel x step, with each reading in the middle of its window."""
        change = np.diff(values, axis=0, prepend=np.nan) / self.setting.scale
        residuals = [
            (values - model.predict(values)) / (2 * self.setting.scale)
            for model in (self.setting.linear, self.median)  # the median survives bad neighbours
        ]
        unrest = np.log(np.abs(change) + 0.05) / 2
        channels = np.nan_to_num(np.stack([*residuals, change, unrest], axis=-1, dtype=np.float32))
        padded = np.pad(channels, [(WINDOW // 2, WINDOW // 2 - 1), (0, 0), (0, 0)])
        return sliding_window_view(padded, WINDOW, axis=0)
