"""An RBF network against scikit-learn's Nystroem features and ridge regression.

Both have 100 Gaussian units of one width, and work in single precision.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pair import Pair
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wsnlab.methods.rbf import RBF
from wsnlab.metrics import rmse

UNITS, INPUTS, WIDTH, PENALTY = 100, 5, 0.7, 0.1


def ours(inputs: np.ndarray, target: np.ndarray, new: np.ndarray) -> np.ndarray:
    return RBF(UNITS, WIDTH, PENALTY).fit(inputs, target).predict(new)


def nystroem(inputs: np.ndarray, target: np.ndarray, new: np.ndarray) -> np.ndarray:
    features = Nystroem(gamma=1 / (2 * INPUTS * WIDTH**2), n_components=UNITS, random_state=0)
    model = make_pipeline(StandardScaler(), features, Ridge(PENALTY, copy_X=False))
    return model.fit(inputs.astype(np.float32), target).predict(new.astype(np.float32))


def as_accurate(truth: np.ndarray, mine: np.ndarray, theirs: np.ndarray) -> bool:
    return rmse(truth, mine) < 1.05 * rmse(truth, theirs)


def pairs() -> Iterator[Pair]:
    rng = np.random.default_rng(0)
    for rows in (5_000, 50_000):
        x = rng.normal(size=(2, rows, INPUTS))
        y = np.sin(x[..., 0]) + np.tanh(x[..., 1] * x[..., 2]) + rng.normal(0, 0.3, (2, rows))
        data = (x[0], y[0], x[1])
        yield Pair(
            f"RBF fit and predict, {rows:,} rows",
            "scikit-learn Nystroem + Ridge",
            2.5,
            partial(ours, *data),
            partial(nystroem, *data),
            partial(as_accurate, y[1]),
        )
