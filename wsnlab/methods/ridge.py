"""Ridge regression: least squares with a penalty that keeps the weights small."""

import numpy as np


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
    gram = centred.T @ centred + penalty * np.eye(inputs.shape[1])
    weights = np.linalg.solve(gram, centred.T @ target)
    return weights, float(target.mean() - centre @ weights)
