"""Ways to estimate the readings that a detector has taken out.

Each is fitted on healthy time x sensor readings, and predicts from readings with gaps.
"""

import numpy as np
import pandas as pd

from wsnlab.methods.linear import NeighbourRegression
from wsnlab.methods.rbf import RBF, TRAINING_SHARE, RBFEnsemble

TREND_STEPS = 12


def interpolate(values: np.ndarray) -> np.ndarray:
    """A straight line across each gap, level at the ends; NaN for a sensor with no reading."""
    return pd.DataFrame(values).interpolate(limit_direction="both").to_numpy()


def anchored(values: np.ndarray, estimate: np.ndarray) -> np.ndarray:
    """`estimate`, shifted to meet the sensor's own readings at both ends of each gap."""
    return estimate + np.nan_to_num(interpolate(values - estimate))


class PaperRBF:
    """An RBF ensemble for each sensor, from its neighbours' readings to its own.

    An RBF cannot skip an input, so a missing neighbour is replaced by its linear estimate.
    """

    def __init__(self, linear: NeighbourRegression, member: RBF, shards: int = 3) -> None:
        self.linear, self.member, self.shards = linear, member, shards

    def fit(self, values: np.ndarray) -> "PaperRBF":
        """Train each sensor's ensemble on the steps at which it reports, if there are enough."""
        estimate, filled = self._filled(values)
        self.ensembles_ = {}
        for sensor, own in enumerate(values.T):
            inputs, base = self.inputs_and_base(filled, estimate, sensor)
            rows = ~np.isnan(own)
            if rows.sum() >= 2 * self.shards * self.member.units:
                ensemble = RBFEnsemble(self.member, self.shards)
                self.ensembles_[sensor] = ensemble.fit(inputs[rows], (own - base)[rows])
        return self

    def predict(self, values: np.ndarray) -> np.ndarray:
        """What each sensor should read; one without an ensemble keeps its linear estimate."""
        estimate, filled = self._filled(values)
        output = estimate.copy()
        for sensor, ensemble in self.ensembles_.items():
            inputs, base = self.inputs_and_base(filled, estimate, sensor)
            output[:, sensor] = base + ensemble.predict(inputs)
        return output

    def inputs_and_base(
        self, filled: np.ndarray, estimate: np.ndarray, sensor: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The RBF's inputs at each step, and what its output is added to."""
        return filled[:, self.linear.neighbours[sensor]], np.zeros(len(filled))

    def _filled(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        estimate = self.linear.predict(values)
        return estimate, np.where(np.isnan(values), estimate, values)


class ResidualRBF(PaperRBF):
    """The same ensembles, learning only what the linear estimate leaves over.

    What it leaves over is mostly weather that will not come again, so their output is scaled by
    `trust_`, from 0 to 1: the share of it that comes true on the steps that no member trained on.
    """

    def fit(self, values: np.ndarray) -> "ResidualRBF":
        """Train the ensembles, then measure the trust that they deserve."""
        super().fit(values)
        values = values[~np.isnan(values).all(axis=1)]
        held_out = values[int(TRAINING_SHARE * len(values)) :]
        linear = self.linear.predict(held_out)
        known = ~np.isnan(held_out)
        needed, offered = (held_out - linear)[known], (super().predict(held_out) - linear)[known]
        self.trust_ = float(np.clip(needed @ offered / (offered @ offered or 1), 0, 1))
        return self

    def predict(self, values: np.ndarray) -> np.ndarray:
        """The linear estimate, moved part of the way to the ensembles'."""
        linear = self.linear.predict(values)
        return linear + self.trust_ * (super().predict(values) - linear)

    def inputs_and_base(
        self, filled: np.ndarray, estimate: np.ndarray, sensor: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Differences alone, so that a colder week looks like the weeks in training."""
        around = filled[:, self.linear.neighbours[sensor]]
        level = around.mean(axis=1)
        trend = level - level[np.maximum(np.arange(len(level)) - TREND_STEPS, 0)]
        nearest = around[:, :3] - level[:, None]
        inputs = [estimate[:, sensor] - level, around.std(axis=1), trend, nearest]
        return np.column_stack(inputs), estimate[:, sensor]
