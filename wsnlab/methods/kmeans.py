"""k-means: a few centres that stand for many points."""

import numpy as np


def squared_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Point x centre, as p·p - 2 p·c + c·c, so that one matrix product does all the work."""
    left = np.column_stack([points, np.vecdot(points, points), np.ones_like(points[:, 0])])
    right = np.column_stack(
        [-2 * centres, np.ones_like(centres[:, 0]), np.vecdot(centres, centres)]
    )
    return left @ right.T


def kmeans(points: np.ndarray, centres: np.ndarray, rounds: int) -> np.ndarray:
    """Give each point to its nearest centre, move each centre to its points' mean, and repeat."""
    for _ in range(rounds):
        nearest = squared_distances(points, centres).argmin(axis=1)
        members = nearest == np.arange(len(centres))[:, None]  # centre x point
        counts = members.sum(axis=1, keepdims=True, dtype=points.dtype)
        means = members @ points / np.maximum(counts, 1)
        centres = np.where(counts > 0, means, centres)  # a centre with no points stays
    return centres
