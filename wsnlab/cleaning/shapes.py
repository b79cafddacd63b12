"""Fit a fault's shape to the residual, allowing for the residual's own memory."""

import numpy as np


def fit_shapes(
    shapes: np.ndarray, surprise: np.ndarray, scale: np.ndarray, kept: float
) -> tuple[np.ndarray, np.ndarray]:
    """Generalised least squares: the size of each shape, and the log likelihood that they gain.

    `shapes` is ... x step x shape. `surprise` is the residual less `kept` times its predecessor,
    which leaves independent errors of the given `scale`; the shapes get the same treatment.
    """
    inputs = shapes.astype(float)
    inputs[..., 1:, :] -= kept * shapes[..., :-1, :]
    inputs /= scale[:, None]
    moments = (inputs.mT @ (surprise / scale)[..., None])[..., 0]
    sizes = (np.linalg.pinv(inputs.mT @ inputs, hermitian=True) @ moments[..., None])[..., 0]
    return sizes, np.vecdot(sizes, moments) / 2


def line(steps: np.ndarray, start: np.ndarray | int, stop: np.ndarray | int) -> np.ndarray:
    """Two shapes, whose sizes are a straight line's values at a fault's first and last reading."""
    along = (steps - start) / np.maximum(stop - 1 - start, 1)
    inside = (start <= steps) & (steps < stop)
    return np.stack([(1 - along) * inside, along * inside], axis=-1)
