"""Radial basis function (RBF) networks, and the paper's weighted ensemble of them."""

from dataclasses import dataclass, field, replace

import numpy as np
from joblib import Parallel, delayed

from wsnlab.methods.kmeans import kmeans, squared_distances
from wsnlab.methods.ridge import solve_ridge

CHUNK = 1024  # rows at a time: their activations stay in the processor's cache
TRAINING_SHARE = 0.8


def gaussian_units(points: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
    """How strongly each unit (column) answers each point (row): 1 at its centre, 0 far away."""
    return np.exp(squared_distances(points, centres) / (-2 * width**2))


@dataclass
class RBF:
    """Gaussian units at k-means centres, added up with weights from ridge regression.

    Inputs are scaled so that a typical row lies at distance 1 from their mean; `width` is on that
    scale. Far from every centre the prediction falls back to the training targets' mean.
    """

    units: int = 30
    width: float = 1.0
    penalty: float = 0.1
    seed: int = 0

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> "RBF":
        """Place the units, then solve for their weights. `inputs` has a row for each target."""
        inputs, target = _training_rows(inputs, target)
        if not (1 <= self.units <= len(inputs) and self.width > 0 and self.penalty > 0):
            raise ValueError(f"{self} needs 1 to {len(inputs)} units, a width and a penalty over 0")
        self.mean_, self.bias_ = inputs.mean(axis=0), target.mean()
        deviation = (inputs - self.mean_).std(axis=0) * np.sqrt(inputs.shape[1])
        self.scale_ = np.where(deviation > 0, deviation, 1)
        points, y = self._scaled(inputs), (target - self.bias_).astype(np.float32)

        # A sample places the centres nearly as well as all the points would.
        rng = np.random.default_rng(self.seed)
        sample = rng.choice(points, min(len(points), 8 * self.units), replace=False)
        self.centres_ = kmeans(sample, sample[: self.units], rounds=3)

        gram, moments = np.zeros((self.units, self.units)), np.zeros(self.units)
        for rows in _chunks(points):
            X = gaussian_units(points[rows], self.centres_, self.width)
            gram += X.T @ X
            moments += X.T @ y[rows]
        penalty = max(self.penalty, 1e-6 * gram.max())  # any less is lost in rounding
        self.weights_ = solve_ridge(gram, moments, penalty)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The network's output for each row."""
        inputs = _rows(inputs)
        if inputs.shape[1] != len(self.mean_):
            raise ValueError(f"expected {len(self.mean_)} inputs a row, not {inputs.shape[1]}")
        points, weights = self._scaled(inputs), self.weights_.astype(np.float32)
        output = np.empty(len(points))
        for rows in _chunks(points):
            output[rows] = gaussian_units(points[rows], self.centres_, self.width) @ weights
        return output + self.bias_

    def _scaled(self, inputs: np.ndarray) -> np.ndarray:
        return ((inputs - self.mean_) / self.scale_).astype(np.float32)  # twice as fast as 64


@dataclass
class RBFEnsemble:
    """Copies of `member`, each trained on its own shard of the rows, and averaged with weights.

    The shards train wherever `joblib.parallel_config` says: threads, processes or a Dask cluster.
    """

    member: RBF = field(default_factory=RBF)
    shards: int = 4

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> "RBFEnsemble":
        """Deal out the first 80% of the rows like cards; weigh the members on the last 20%."""
        inputs, target = _training_rows(inputs, target)
        cut = int(TRAINING_SHARE * len(inputs))
        if self.shards < 1 or cut < self.shards * self.member.units:
            raise ValueError(f"{len(inputs)} rows are too few for {self}")
        shards = [slice(first, cut, self.shards) for first in range(self.shards)]
        members = [replace(self.member, seed=self.member.seed + i) for i in range(self.shards)]
        self.members_ = Parallel()(
            delayed(RBF.fit)(member, inputs[shard], target[shard])
            for member, shard in zip(members, shards, strict=True)
        )
        errors = np.mean((self._outputs(inputs[cut:]) - target[cut:]) ** 2, axis=1)
        self.weights_ = member_weights(errors)
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The weighted mean of the members' outputs."""
        return self.weights_ @ self._outputs(inputs)

    def _outputs(self, inputs: np.ndarray) -> np.ndarray:
        return np.array([member.predict(inputs) for member in self.members_])


def member_weights(errors: np.ndarray) -> np.ndarray:
    """Weights that sum to 1, in inverse proportion to the members' mean squared errors."""
    trust = 1 / errors if errors.all() else 1.0 * (errors == 0)
    return trust / trust.sum()


def _chunks(points: np.ndarray) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, len(points), CHUNK)]


def _rows(inputs: np.ndarray) -> np.ndarray:
    inputs = np.asarray(inputs, float)
    if inputs.ndim != 2 or inputs.shape[1] == 0:
        raise ValueError(f"expected inputs as row x input, not the shape {inputs.shape}")
    if not np.isfinite(inputs).all():
        raise ValueError("the inputs hold missing or infinite values; fill or drop them first")
    return inputs


def _training_rows(inputs: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inputs, target = _rows(inputs), np.asarray(target, float)
    if target.shape != inputs.shape[:1] or not np.isfinite(target).all():
        raise ValueError(f"expected a finite target for each of the {len(inputs)} rows")
    return inputs, target
