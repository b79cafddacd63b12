"""Ridge regression: least squares with a penalty that keeps the weights small."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from wsnlab.methods.series import typical_size

ROUNDS = 3  # of reweighting; more hardly change the weights
PERIODS = 12  # to a record: shorter than a long fault, and longer than most real events


def solve_ridge(gram: np.ndarray, moments: np.ndarray, penalty: float | np.ndarray) -> np.ndarray:
    """The w in ridge's normal equations, (X'X + penalty I) w = X'y, from X'X and X'y.

    Leading axes hold a batch of problems, and each weight may have a penalty of its own.
    """
    ridge = np.atleast_1d(penalty)[..., None] * np.eye(gram.shape[-1])
    return np.linalg.solve(gram + ridge, moments[..., None])[..., 0]


def fit_ridge(
    inputs: np.ndarray, target: np.ndarray, penalty: float = 1.0
) -> tuple[np.ndarray, float]:
    """Weights and intercept for `inputs @ weights + intercept`. Rows with a gap are left out."""
    if inputs.ndim != 2 or target.shape != inputs.shape[:1]:
        raise ValueError(f"expected a target for each row, not {inputs.shape} and {target.shape}")
    complete = np.isfinite(inputs).all(axis=1) & np.isfinite(target)
    if not complete.any():
        raise ValueError("every row has a missing value, so there is nothing to fit")
    inputs, target = inputs[complete], target[complete]
    centre = inputs.mean(axis=0)
    centred = inputs - centre
    weights = solve_ridge(centred.T @ centred, centred.T @ target, penalty)
    return weights, float(target.mean() - centre @ weights)


def robust_ridge(inputs: np.ndarray, target: np.ndarray, penalty: float) -> np.ndarray:
    """Weights for `inputs @ weights`, from rows in time order that have no gaps but hold faults.

    Each round gives less say to the rows that the last one fitted badly, and hardly any to a
    period that it fitted badly. `penalty` is in units of the errors' variance, so the better the
    fit, the larger the weights may grow.
    """
    inputs, weights = inputs.astype(float), np.zeros(inputs.shape[1])
    for _ in range(ROUNDS):
        errors = np.abs(target - inputs @ weights)
        deviation = 1.5 * typical_size(errors, 0.5, default=1)  # as for a bell curve
        lasting = uniform_filter1d(errors.clip(max=5 * deviation), len(errors) // PERIODS + 1)
        say = 1 / (1 + (errors / (2 * deviation)) ** 2)
        with np.errstate(over="ignore"):  # beside a perfect fit, any error is infinitely bad
            say /= 1 + (lasting / (2 * typical_size(lasting, 0.4, default=1))) ** 6
        weighted = inputs.T * say
        gram = weighted @ inputs
        ridge = penalty * deviation**2 + 1e-9 * gram.diagonal()  # a perfect fit stays solvable
        weights = solve_ridge(gram, weighted @ target, ridge)
    return weights
